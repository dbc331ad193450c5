"""Patterns for text that a spreadsheet would not keep as text. A leading apostrophe stops that."""

# Where Excel splits at semicolons or tabs, a formula may also start in the middle of our cell.
FORMULA = r'(^|[;\t\r\n])([\s"]*[=+\-@＝＋－＠]|^[\t\r])'
# Titles such as 11:14, 9/11 and 007, which Excel would turn into a time, a date or 7.
CONVERTED = r"^(0\d+|\d{12,}|\d+([-/:.,eE]\d+)+|\d+%)$"
