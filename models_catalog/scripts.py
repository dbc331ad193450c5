"""What search and the text models need to know of writing systems."""

import re

# A run of Thai, Lao, Burmese, Khmer, Japanese or Chinese, which put no spaces between words.
UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff]+"
)
