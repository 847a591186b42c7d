- id: vulnlens
  name: vulnlens
  description: Find likely vulnerabilities in the C, C++, Java and JSP files of a commit
  language: node
  entry: vulnlens scan
  args: ["--"]
  files: (?i)\.(c|h|inc|java|cc|cpp|cxx|c\+\+|cp|cppm|ccm|cxxm|c\+\+m|ixx|mpp|ino|cu|hip|hh|hpp|hxx|h\+\+|hp|ipp|icc|tcc|tpp|txx|inl|cuh|jsp|jspf|jspx)$
  require_serial: true

- id: vulnlens-diff
  name: vulnlens (new findings)
  description: Find likely vulnerabilities that a commit adds, also in unchanged callers
  language: node
  entry: vulnlens scan . --staged
  # In a merge, pre-commit names only the files that had conflicts, and it never names a submodule or a deleted file.
  always_run: true
  pass_filenames: false
