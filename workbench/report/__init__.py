"""Results as documents: HTML, Word, PDF and XLSX from one vocabulary, which is in `document`."""
