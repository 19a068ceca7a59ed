"""The steps' work that calls CUDA or torch. Each ``measure`` runs in a process of its own."""
