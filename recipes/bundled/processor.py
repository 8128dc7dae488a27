"""What this processor can do."""

import torch

# bfloat16 doubles the speed where the processor has it, and is many times slower where it does not.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
