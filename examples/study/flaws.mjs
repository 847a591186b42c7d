// The flaws of the synthetic data set. Other statements go between a flaw's steps. As in a diff, a line that starts
// with "- " is only in the vulnerable function, and one with "+ " only in the fixed one.
const flaw =
  (language) =>
  (parameters, ...steps) => ({ language, parameters, steps });
const [c, cpp, java] = ["c", "cpp", "java"].map(flaw);
const guard = (test) => `+ if (${test}) {\n+ return -1;\n+ }`;
const REQUEST = "HttpServletRequest $src";
const PARAMETER = 'String $buf = $src.getParameter("$noun");';

export const FLAWS = {
  "CWE-22": [
    java(
      `${REQUEST}, File root`,
      PARAMETER,
      `File $obj = new File(root, $buf);\n${guard("!$obj.getCanonicalFile().toPath().startsWith(root.toPath())")}`,
      "$sum += Files.readAllBytes($obj.toPath()).length;",
    ),
    java(
      "ZipEntry $obj, InputStream $src, Path root",
      "String $buf = $obj.getName();",
      `Path $val = root.resolve($buf).normalize();\n${guard("!$val.startsWith(root)")}`,
      "Files.copy($src, $val);",
    ),
    cpp(
      "const Request &$src, const std::string &root",
      '- std::string $buf = $src.query("$noun");\n+ std::string $buf = std::filesystem::path($src.query("$noun")).filename();',
      'std::ifstream $obj(root + "/" + $buf);',
      "$sum += $obj.get();",
    ),
  ],
  "CWE-78": [
    c(
      "const char *$src",
      "char $buf[$SIZE];",
      `${guard('$src[strspn($src, "0123456789.")] != 0')}\nsnprintf($buf, sizeof($buf), "ping -c 1 %s", $src);`,
      "$sum += system($buf);",
    ),
    java(
      REQUEST,
      PARAMETER,
      '- Process $obj = new ProcessBuilder("sh", "-c", "ls " + $buf).start();\n+ Process $obj = new ProcessBuilder("ls", "--", $buf).start();',
      "$sum += $obj.waitFor();",
    ),
  ],
  "CWE-79": [
    java(
      `${REQUEST}, HttpServletResponse response`,
      PARAMETER,
      "PrintWriter $obj = response.getWriter();",
      '- $obj.println("<p>" + $buf + "</p>");\n+ $obj.println("<p>" + Encode.forHtml($buf) + "</p>");',
    ),
    java(
      `${REQUEST}, Writer page`,
      'StringBuilder $obj = new StringBuilder("<li>");',
      '- $obj.append($src.getHeader("$noun"));\n+ $obj.append(HtmlUtils.htmlEscape($src.getHeader("$noun")));',
      "page.write($obj.toString());",
    ),
  ],
  "CWE-89": [
    java(
      `${REQUEST}, Connection db`,
      PARAMETER,
      `- Statement $obj = db.createStatement();\n+ PreparedStatement $obj = db.prepareStatement("DELETE FROM $noun WHERE name = ?");\n+ $obj.setString(1, $buf);`,
      `- $sum += $obj.executeUpdate("DELETE FROM $noun WHERE name = '" + $buf + "'");\n+ $sum += $obj.executeUpdate();`,
    ),
    java(
      `${REQUEST}, Statement $obj`,
      PARAMETER,
      '- String $val = "UPDATE $noun SET seen = 1 WHERE id = " + $buf;\n+ String $val = "UPDATE $noun SET seen = 1 WHERE id = " + Long.parseLong($buf);',
      "$obj.execute($val);",
    ),
    c(
      "sqlite3 *db, const char *$src",
      `- char *$buf = sqlite3_mprintf("DELETE FROM $noun WHERE name = '%s'", $src);\n+ char *$buf = sqlite3_mprintf("DELETE FROM $noun WHERE id = %d", atoi($src));`,
      "$sum += sqlite3_exec(db, $buf, NULL, NULL, NULL);\nsqlite3_free($buf);",
    ),
  ],
  "CWE-125": [
    c(
      "const unsigned char *$src, int $len",
      `int $idx = read_byte();\n${guard("$idx < 0 || $idx >= $len")}`,
      "$sum += $src[$idx];",
    ),
    c(
      "const int *$src, int $len",
      "int $val = 0;",
      "- for (int i = 0; i <= $len; i++) {\n+ for (int i = 0; i < $len; i++) {\n$val += $src[i];\n}",
      "$note($val);",
    ),
    cpp(
      "const std::vector<int> &$buf, Reader &$src",
      "size_t $idx = $src.next();",
      "- int $val = $buf[$idx];\n+ int $val = $buf.at($idx);",
      "$sum += $val;",
    ),
  ],
  "CWE-134": [
    c("const char *$src", 'const char *$buf = lookup($src, "$noun");', '- printf($buf);\n+ printf("%s", $buf);'),
    cpp(
      "const std::string &$src",
      "char $buf[$SIZE];",
      '- snprintf($buf, sizeof($buf), $src.c_str());\n+ snprintf($buf, sizeof($buf), "%s", $src.c_str());',
      "std::cerr << $buf;",
    ),
  ],
  "CWE-190": [
    c(
      "struct stream *$src",
      "unsigned $len = read_u32($src);",
      "- int *$buf = malloc($len * $SIZE);\n+ int *$buf = calloc($len, $SIZE);\nif ($buf == NULL) {\nreturn -1;\n}",
      "fill($src, $buf, $len);\nfree($buf);",
    ),
    cpp(
      "Reader &$src, std::vector<char> &$buf",
      "uint32_t $idx = $src.next();\nuint32_t $len = $src.next();",
      "- if ($idx + $len > $buf.size()) {\n+ if ($idx > $buf.size() || $len > $buf.size() - $idx) {\nreturn -1;\n}",
      "$src.read($buf.data() + $idx, $len);",
    ),
  ],
  "CWE-369": [
    c("struct stream *$src", `int $len = read_u16($src);\n${guard("$len == 0")}`, "$sum += $src->bytes / $len;"),
    cpp(
      "const std::vector<int> &$buf",
      "int $len = $buf.size();",
      "- int $idx = $mode % $len;\n+ int $idx = $len > 0 ? $mode % $len : 0;",
      "$note($idx);",
    ),
    java(REQUEST, PARAMETER, `int $len = Integer.parseInt($buf);\n${guard("$len <= 0")}`, "$sum += $SIZE / $len;"),
  ],
  "CWE-416": [
    c("struct list *$src", "struct $noun *$obj = take($src);", "- free($obj);\n$sum += $obj->size;\n+ free($obj);"),
    c(
      "struct $noun *$obj",
      "while ($obj != NULL) {\n+ struct $noun *$val = $obj->next;\nfree($obj);\n- $obj = $obj->next;\n+ $obj = $val;\n}",
    ),
    cpp(
      "Queue &$src",
      "Task *$obj = $src.pop();",
      "$obj->run();\n- delete $obj;",
      "$note($obj->id());\n+ delete $obj;",
    ),
  ],
  "CWE-476": [
    c(
      "struct list *$src",
      `struct $noun *$obj = malloc(sizeof(*$obj));\n${guard("$obj == NULL")}`,
      "$obj->kind = $mode;",
      "append($src, $obj);",
    ),
    cpp(
      "Shape *$src",
      `auto *$obj = dynamic_cast<Circle *>($src);\n${guard("$obj == nullptr")}`,
      "$sum += $obj->radius();",
    ),
    java(
      "Map<String, String> $src",
      'String $val = $src.get("$noun");',
      "- $sum += $val.length();\n+ $sum += $val == null ? 0 : $val.length();",
    ),
  ],
  "CWE-787": [
    c(
      "const char *$src",
      "char $buf[$SIZE];",
      '- strcpy($buf, $src);\n+ snprintf($buf, sizeof($buf), "%s", $src);',
      "$sum += lookup($buf);",
    ),
    c(
      "const unsigned char *$src",
      "char $buf[$SIZE];",
      `size_t $len = $src[0] * 256 + $src[1];\n${guard("$len > sizeof($buf)")}`,
      "memcpy($buf, $src + 2, $len);",
    ),
    cpp(
      "Reader &$src",
      "std::array<int, $SIZE> $buf{};",
      "- size_t $idx = $src.next();\n+ size_t $idx = $src.next() % $buf.size();",
      "$buf[$idx] = $mode;",
    ),
  ],
};
