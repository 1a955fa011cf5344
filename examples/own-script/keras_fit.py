"""A Keras script that knows nothing of meshtune. Its progress lines are all that it reports."""

from argparse import ArgumentParser

import keras
from sklearn.datasets import load_digits

parser = ArgumentParser()
parser.add_argument("--lr", type=float, default=1e-3)
parser.add_argument("--width", type=int, default=64)
parser.add_argument("--epochs", type=int, default=10)
parser.add_argument("--history", default="history.csv")
options = parser.parse_args()

keras.utils.set_random_seed(0)
pixels, labels = load_digits(return_X_y=True)
model = keras.Sequential([keras.layers.Dense(options.width, "relu"), keras.layers.Dense(10, "softmax")])
model.compile(keras.optimizers.Adam(options.lr), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(
    pixels / 16,
    labels,
    epochs=options.epochs,
    validation_split=0.2,
    callbacks=[keras.callbacks.CSVLogger(options.history)],
)
