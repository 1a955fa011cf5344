"""The study file, and the records of its trials."""
