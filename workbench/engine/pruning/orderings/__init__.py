"""The pruners that put the pool in order and then cut it, one a module.

`--help` lists them, so they import `ballot`, which loads numba, only where they use it.
"""
