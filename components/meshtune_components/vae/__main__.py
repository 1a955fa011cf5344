from meshtune_components.training.process import run_command
from meshtune_components.vae import train

run_command(train)
