"""Pure text in Russian and English: reading questions, writing answers, checking figures."""
