"""LightGBM's side, run in its own environment, in the folder of table.npz."""

import json
import sys
import time

import lightgbm
import numpy as np

table = dict(np.load("table.npz"))
settings = {"objective": "binary", "num_threads": 1, "verbose": -1, **json.loads(sys.argv[1])}
labels = np.flatnonzero(table["labels"]).tolist()
started = time.process_time()
rows = lightgbm.Dataset(table["values"], table["classes"], categorical_feature=labels)
model = lightgbm.train(settings, rows)
fitted = time.process_time()
shares = model.predict(table["tested"], num_threads=1)
print(json.dumps([fitted - started, time.process_time() - fitted]))
np.save("shares.npy", shares if shares.ndim == 2 else np.column_stack((1 - shares, shares)))
