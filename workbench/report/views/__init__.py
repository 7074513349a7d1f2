"""Each table, figure and sentence of a result, defined once. `registry` lists them."""
