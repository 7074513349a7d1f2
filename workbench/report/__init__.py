"""Results as documents: HTML, PDF and XLSX from one vocabulary, which is in `document`."""
