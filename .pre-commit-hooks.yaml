- id: vulnlens
  name: vulnlens
  description: Find likely vulnerabilities in the C, C++ and Java files of a commit
  language: node
  entry: vulnlens scan
  args: ["--"]
  files: &sources (?i)\.(c|h|inc|java|cc|cpp|cxx|c\+\+|cp|cppm|ccm|cxxm|c\+\+m|ixx|mpp|ino|cu|hip|hh|hpp|hxx|h\+\+|hp|ipp|icc|tcc|tpp|txx|inl|cuh)$
  require_serial: true

- id: vulnlens-diff
  name: vulnlens (new findings)
  description: Find likely vulnerabilities that a commit adds, also in unchanged callers
  language: node
  entry: vulnlens scan . --diff HEAD
  files: *sources
  pass_filenames: false
