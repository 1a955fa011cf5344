from meshtune.trial import current_trial
from meshtune_components.errors import exiting_on_bad_input
from meshtune_components.vae import train

with exiting_on_bad_input():
    train(current_trial())
