"""What runs in containers: the CNN and VAE trainers, and the steps of pipelines."""
