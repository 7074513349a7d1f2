from workbench.cli import run


def test_a_refusal_names_the_option_that_gets_past_it(tmp_path, capsys):
    source, out = tmp_path / "plots.txt", tmp_path / "out.csv"
    source.write_text("day;n;kind\n03/04/2024;1,5;a b\n05/06/2024;?;c,d\n")
    assert run(["convert", str(source), str(out)]) == 2
    assert not out.exists()
    option = capsys.readouterr().err.split()[-1]
    assert run(["convert", str(source), str(out), option]) == 0
    assert out.read_text("utf-8-sig") == 'day,n,kind\n2024-03-04,1.5,a b\n2024-05-06,,"c,d"\n'
