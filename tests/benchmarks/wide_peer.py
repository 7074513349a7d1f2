"""Tuned PLS-DA and elastic net on each split of a table: wide_peer.py TABLE.npz

Prints {peer: [accuracy, processor seconds]}. Both choose by five folds of the training rows.
"""

import json
import sys
import time
import warnings

import adelie
import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler


def pls(values, marks, tested):
    """The classes' scores for 1 to 30 components."""
    fitted = PLSRegression(min(30, len(values) - 2, values.shape[1]), scale=False)
    fitted.fit(values, marks)
    parts = fitted.transform(tested).T[:, :, None] * fitted.y_loadings_.T[:, None]
    return marks.mean(axis=0) + parts.cumsum(axis=0)


def elastic_net(values, marks, tested):
    """The classes' scores for 30 penalties, down to a 100th of the largest as in glmnet."""
    two = marks.shape[1] == 2
    family = adelie.glm.binomial(marks[:, 1].copy()) if two else adelie.glm.multinomial(marks)
    path = adelie.grpnet(
        np.asfortranarray(values), family, alpha=0.5, lmda_path_size=30, early_exit=False,
        tol=1e-5, irls_tol=1e-5, progress_bar=False,
    )  # fmt: skip
    scores = adelie.diagnostic.predict(np.asfortranarray(tested), path.betas, path.intercepts)
    return np.stack((-scores / 2, scores / 2), axis=2) if two else scores


def scores_of(peer, values, classes, training, test):
    """The scores as (settings, test rows, classes). A short path repeats its last step."""
    present, scaler = np.unique(classes[training]), StandardScaler().fit(values[training])
    marks = 1.0 * (classes[training, None] == present)
    scores = np.full((30, len(test), classes.max() + 1), -1e9)
    found = peer(scaler.transform(values[training]), marks, scaler.transform(values[test]))
    scores[: len(found), :, present], scores[len(found) :, :, present] = found, found[-1]
    return scores


def loss(peer, scores, classes):
    """As is usual for each: errors for PLS-DA, and deviance for the elastic net."""
    if peer is pls:
        return (scores.argmax(axis=2) != classes).sum(axis=1)
    own = scores[:, np.arange(len(classes)), classes]
    return (np.logaddexp.reduce(scores, axis=2) - own).clip(max=12).sum(axis=1)


def accuracy(peer, values, classes, groups, folds):
    right = 0
    for fold in np.unique(folds):
        training, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        inner = StratifiedGroupKFold(5, shuffle=True, random_state=0)
        losses = sum(
            loss(
                peer,
                scores_of(peer, values, classes, training[fitted], training[held]),
                classes[training[held]],
            )
            for fitted, held in inner.split(training, classes[training], groups[training])
        )
        scores = scores_of(peer, values, classes, training, test)[losses.argmin()]
        right += (scores.argmax(axis=1) == classes[test]).sum()
    return right / len(classes)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    table, results = dict(np.load(sys.argv[1])), {}
    for peer in (pls, elastic_net):
        started = time.process_time()
        results[peer.__name__] = accuracy(peer, **table), time.process_time() - started
    print(json.dumps(results))
