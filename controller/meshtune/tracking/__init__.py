"""The record of a study, kept in MLflow."""
