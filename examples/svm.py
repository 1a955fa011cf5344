"""An ordinary script that knows nothing of meshtune: it takes options and prints its score."""

from argparse import ArgumentParser

from sklearn.datasets import load_digits
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

parser = ArgumentParser(description="Cross-validate a support-vector machine on the digits.")
parser.add_argument("--C", type=float, default=1)
parser.add_argument("--gamma", type=float, default=0.01)
parser.add_argument("--kernel", default="rbf")
parser.add_argument("--degree", type=int, default=3)

pixels, labels = load_digits(return_X_y=True)
scores = cross_val_score(SVC(**vars(parser.parse_args())), pixels / 16, labels, cv=5)
print(f"accuracy={scores.mean():.4f}")
