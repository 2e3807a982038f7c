"""What would flatter a model or give a patient away."""
