"""What the trainers share: feeding, optimisers, the captured step, and the loop over epochs."""
