"""Learners of numbers: linear regression and model trees."""
