"""What the six lessons compute, with the same analyser, counter, matcher and scorer as everything else."""
