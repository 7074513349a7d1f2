"""A small workbook with samples in columns, and their classes on a second sheet."""

import numpy as np
import openpyxl
import pandas as pd


def expression(prefix="S", samples=24, seed=0):
    """Genes by samples, and the samples' sheet in another order. `g0` tells the classes apart."""
    names = [f"{prefix}{number:02}" for number in range(samples)]
    ill = np.arange(samples) % 2
    values = np.random.default_rng(seed).normal(size=(30, samples))
    values[0] += 9 * ill
    genes = pd.DataFrame(values.round(4), columns=names)
    genes.insert(0, "probe", [f"g{number}" for number in range(30)])
    about = pd.DataFrame({"sample": names, "diagnosis": np.where(ill, "ill", "well")})
    return genes, about[::-1]


def turned(genes):
    return genes.set_index("probe").T.rename_axis("sample").reset_index()


def save_workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, frame in sheets.items():
        sheet = book.create_sheet(name)
        for row in (frame.columns.tolist(), *frame.to_numpy().tolist()):
            sheet.append(row)
    book.save(path)
    return path
