from meshtune_components.cnn import train
from meshtune_components.training.process import run_command

run_command(train)
