"""Ensemble Workbench and its peers, side by side: python -m tests.benchmarks --help"""
