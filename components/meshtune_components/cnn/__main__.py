from meshtune.trial import current_trial
from meshtune_components.cnn import train
from meshtune_components.errors import exiting_on_bad_input

with exiting_on_bad_input():
    train(current_trial())
