"""What all labs share: parameters, the stage cache, documents, projects, sweeps and batches."""
