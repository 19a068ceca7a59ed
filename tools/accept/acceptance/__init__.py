"""The acceptance run of the GPU bundle. Only the modules in ``probes`` may import torch."""
