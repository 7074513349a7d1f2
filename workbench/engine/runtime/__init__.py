"""What all work shares: progress, errors, parameters, threads, memory and time left."""
