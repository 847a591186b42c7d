- id: vulnlens
  name: vulnlens
  description: Find likely vulnerabilities in the C, C++ and Java files of a commit
  language: node
  entry: vulnlens scan
  args: ["--"]
  files: &sources (?i)\.(c|h|java|cc|cpp|cxx|c\+\+|hh|hpp|hxx|h\+\+|ipp|tcc|tpp|inl)$
  require_serial: true

- id: vulnlens-diff
  name: vulnlens (new findings)
  description: Find likely vulnerabilities that a commit adds, also in unchanged callers
  language: node
  entry: vulnlens scan . --diff HEAD
  files: *sources
  pass_filenames: false
