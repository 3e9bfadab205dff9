// JupyterLite's worker loads this in place of pyodide.js, and calls `loadPyodide`.
self.loadPyodide = async ({ workbook }) => (await import(workbook.starter)).start(workbook);
