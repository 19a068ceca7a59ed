"""The steps' work that calls CUDA or torch. Each ``main`` runs in a process of its own."""
