import { describe } from "vitest";
import { controller, servlet, twins } from "./helpers.js";

describe("a test of a text", () => {
  twins(
    "sql-injection",
    {
      "on the branch that passes": `if ([[!|]]v.matches("\\\\w+")) RUN`,
      "with an early return": `if (!v.matches("\\\\w+")) { response.sendError(400); [[|return;]] } RUN`,
      "of the same value": `if ([[request.getParameter("w")|v]].matches("\\\\w+")) RUN`,
      "before the value changes": `if (!v.matches("\\\\w+")) return; v = v + [[request.getParameter("w")|"a"]]; RUN`,
      "of a parameter read twice": `if (request.getParameter([["b"|"a"]]).matches("\\\\d+")) db.execute("SELECT " + request.getParameter("a"));`,
      "joined by and": `if (v.length() < 9 [[ || |&&]] v.matches("\\\\d+")) RUN`,
      "joined by or": `if (v.length() > 9 [[&&| || ]] !v.matches("\\\\d+")) return; RUN`,
      "kept in a variable": `boolean isBad = !v.matches("\\\\d+"); if ([[!|]]isBad) return; RUN`,
      "compared with false": `if (v.matches("\\\\d+") == [[true|false]]) return; RUN`,
      "in a conditional": `v = v.matches("\\\\d+") ? [["0" : v|v : "0"]]; RUN`,
      "with a default": `if ([[|!]]v.matches("\\\\d+")) v = "0"; RUN`,
      "a class with a quote": `if (v.matches("[a-zA-Z [['|]]-]+")) RUN`,
      "a range that spans the quote": `if (v.matches("[ [[ -z|a-z]] ]+")) RUN`,
      "a negated class": `if (v.matches("[^[[<>|']] ]*")) RUN`,
      "a dot left unescaped": `if (v.matches("\\\\w+[[.*|\\\\.]]\\\\w+")) RUN`,
      "a POSIX class": `if (v.matches("\\\\p{[[Print|Alnum]]}{1,20}")) RUN`,
      "find without anchors": `if (P.matcher(v).find()) RUN --- static final Pattern P = Pattern.compile("[[\\\\d+|^\\\\d+$]]");`,
      "find with anchors on every line": `if (Pattern.compile("^\\\\d+$"[[, Pattern.MULTILINE|]]).matcher(v).find()) RUN`,
      lookingAt: `Matcher m = Pattern.compile("\\\\d+").matcher(v); if (m.[[lookingAt|matches]]()) RUN`,
      "find of what is forbidden": `if (Pattern.compile("[[[;]|[^a-z0-9]]]").matcher(v).find()) return; RUN`,
      "a group of a pattern": `Matcher m = Pattern.compile("id=([[.+|\\\\d+]])").matcher(v); if (m.find()) db.execute("SELECT " + m.group(1));`,
      "Pattern.matches": `if (Pattern.matches("[[.+|\\\\d+]]", v)) RUN`,
      "equality with a constant": `if ("a".equals(v) || v.[[startsWith|equalsIgnoreCase]]("b")) RUN`,
      "Objects.equals": `if (Objects.equals(v, [[request.getHeader("h")|"a"]])) RUN`,
      "a length proves nothing": `if ([[v.length() < 40|v.isEmpty()]]) RUN`,
      "a blocked quote": `if (v.contains("[[;|']]")) return; RUN`,
      "a blocked quote does not help outside quotes": `if (v.indexOf('\\'') >= 0) return; db.execute("SELECT * FROM t WHERE a = " + [[v|"'" + v + "'"]]);`,
      "doubled quotes": `v = v.[[replaceFirst|replace]]("'", "''"); RUN`,
      "a replacement that is thrown away": `[[|v = ]]v.replaceAll("[^a-z]", ""); RUN`,
      "replace takes no pattern": `v = v.[[replace|replaceAll]]("[^a-z]", ""); RUN`,
      "decoding after the test": `if (v.contains("'")) return; [[v = URLDecoder.decode(v, "UTF-8");|]] RUN`,
      "a parse that throws": `try { Integer.parseInt(v); } catch (NumberFormatException e) { [[|return;]] } RUN`,
      "a UUID": `v = [[String.valueOf|UUID.fromString]](v).toString(); RUN`,
      "an enum": `v = [[String.valueOf(v)|Sort.valueOf(v).name()]]; RUN --- enum Sort { ID }`,
      "an enum's own field": `for (Sort s : Sort.values()) if (s.column.[[contains|equals]](v + "")) db.execute("SELECT " + [[v|s.column]]); --- enum Sort { ID("id"); final String column; Sort(String c) { column = c; } }`,
      "Commons Lang's tests": `if (org.apache.commons.lang3.StringUtils.[[isNotBlank|isNumeric]](v)) RUN`,
      "Spring's Assert": `org.springframework.util.Assert.isTrue([[v != null|v.matches("\\\\w+")]], "bad"); RUN`,
      "Guava's Preconditions": `com.google.common.base.Preconditions.checkArgument([[v != null|v.matches("\\\\w+")]]); RUN`,
      "an allow list in a constant": `if ([[v.contains(OK.get(0))|OK.contains(v)]]) RUN --- static final List<String> OK = Arrays.asList("a", "b");`,
      "an allow list filled statically": `if ([[!|]]OK.contains(v)) RUN --- static final Set<String> OK = new HashSet<>(); static { OK.add("a"); }`,
      "an allow list in an array": `if ([[!|]]Arrays.asList(OK).contains(v)) RUN --- static final String[] OK = {"a", "b"};`,
      "an allow list that the request gives": `if (Arrays.asList([[request.getParameterValues("ok")|"a", "b"]]).contains(v)) RUN`,
      "an allow list of another case": `if ([[!|]]Set.of("asc", "desc").contains(v.toLowerCase())) RUN`,
      "an allow list searched in a loop": `boolean ok = false; for (String s : OK) if (v.[[contains|equals]](s)) { ok = true; break; } if (ok) RUN --- static final String[] OK = {"a"};`,
      "an allow list searched by a stream": `if (Stream.of("a", "b").anyMatch(v::[[contains|equals]])) RUN`,
      "a map of columns": `v = M.getOrDefault(v, [[v|"id"]]); RUN --- static final Map<String, String> M = Map.of("a", "b");`,
      "a switch": `switch (v) { case "a": case "b": break; default: [[break|return]]; } RUN`,
      "every element": `String[] all = v.split(","); for (String s : all) if (!s.matches("\\\\d+")) [[continue|return]]; db.execute("SELECT " + String.join(",", all));`,
      "every character": `for (char c : v.toCharArray()) if (![[Character.isDefined|Character.isLetterOrDigit]](c)) return; RUN`,
      "some element is not every element": `List<String> all = Arrays.asList(v.split(",")); if (all.stream().[[anyMatch|allMatch]](s -> s.matches("\\\\d+"))) db.execute(String.join(",", all));`,
      "no element is bad": `List<String> all = Arrays.asList(request.getParameterValues("a")); if ([[!|]]all.stream().noneMatch(s -> !s.matches("\\\\d+"))) db.execute(String.join(",", all));`,
      "a list of forbidden texts searched by a stream": `if (Stream.of([["a"|"'"]]).anyMatch(v::contains)) return; db.execute("SELECT '" + v);`,
      "every character by a stream": `if (v.chars().[[anyMatch|allMatch]](Character::isDigit)) RUN`,
      "characters kept one by one": `StringBuilder b = new StringBuilder(); for (char c : v.toCharArray()) if ([[c != ';'|c >= 'a' && c <= 'z']]) b.append(c); v = b.toString(); RUN`,
      "a validator's body, not its name": `if (isValid(v)) RUN --- boolean isValid(String s) { return s != null && [[!s.isEmpty()|s.matches("\\\\w+")]]; }`,
      "a validator of several returns": `if (!bad(v)) RUN --- boolean bad(String s) { if (s == null) return true; if (s.length() > 9) return [[false|true]]; return !s.matches("\\\\w+"); }`,
      "a validator that throws": `check(v); RUN --- void check(String s) { if (!s.matches("\\\\w+")) [[log("bad")|throw new IllegalArgumentException()]]; }`,
      "a validator whose exception is swallowed": `try { check(v); } catch (RuntimeException e) { [[log("bad")|throw e]]; } RUN --- void check(String s) { if (!s.matches("\\\\w+")) throw new IllegalArgumentException(); }`,
      "a validator whose answer is ignored": `[[ok(v);|if (ok(v))]] RUN --- boolean ok(String s) { return s.matches("\\\\w+"); }`,
      "a validator given its pattern": `if (fits(v, "[[.*|\\\\w+]]")) RUN --- boolean fits(String s, String p) { return s.matches(p); }`,
      "a helper that always throws": `if (!v.matches("\\\\w+")) fail(); RUN --- void fail() { [[|throw new IllegalStateException();]] }`,
      "a sanitiser's body, not its name": `v = sanitize(v); RUN --- String sanitize(String s) { return s == null ? "" : [[s.trim()|s.replaceAll("\\\\W", "")]]; }`,
      "an escaper for another language": `v = [[org.owasp.encoder.Encode.forHtmlContent(v)|java.util.HexFormat.of().formatHex(v.getBytes())]]; RUN`,
    },
    (code) => servlet(code.replace("RUN", `db.execute("SELECT * FROM t WHERE a = '" + v + "'");`)),
  );

  twins(
    "sql-injection",
    {
      "of a form's getter": `@PostMapping void f(F f) throws Exception { if (f.[[getB|getA]]().matches("\\\\w+")) db.execute("SELECT " + f.getA()); } @Data static class F { String a, b; }`,

      "by a constraint, when the form is validated": `@PostMapping void f([[|@javax.validation.Valid]] @RequestBody F f) throws Exception { db.execute("SELECT " + f.getA()); } @Data static class F { @javax.validation.constraints.Pattern(regexp = "\\\\w+") String a; }`,
      "by a constraint whose errors the handler takes": `@PostMapping void f(@javax.validation.Valid F f[[, org.springframework.validation.BindingResult errors|]]) throws Exception { db.execute("SELECT " + f.a); } static class F { @javax.validation.constraints.Pattern(regexp = "\\\\w+") String a; }`,
      "by a route's pattern": `@GetMapping("/b/{id[[|:\\\\d+]]}") void f(@PathVariable String id) throws Exception { db.execute("SELECT " + id); }`,
      "in a form's own method": `@PostMapping void f(F f) throws Exception { f.check(); db.execute("SELECT " + f.a); } static class F { String a, b; void check() { if (![[b|a]].matches("\\\\w+")) throw new IllegalStateException(); } }`,
    },
    controller,
  );
});

describe("a path", () => {
  twins(
    "path-traversal",
    {
      "normalised before the prefix test":
        "Path p = base.resolve(v)[[|.normalize()]]; if (p.startsWith(base)) Files.delete(p);",
      "absolute is not canonical":
        "File f = new File(dir, v); if (f.[[getAbsolutePath|getCanonicalPath]]().startsWith(dir.getCanonicalPath() + File.separator)) f.delete();",
      "a prefix that lacks its separator":
        "File f = new File(dir, v); if (f.getCanonicalPath().startsWith(dir.getCanonicalPath()[[| + File.separator]])) f.delete();",
      "a constant prefix that lacks its separator": `File f = new File("/srv/docs", v).getCanonicalFile(); if (f.getPath().startsWith("/srv/docs[[|/]]")) f.delete();`,
      "paths compare by names, and texts do not":
        "Path p = base.resolve(v).normalize(); if ([[p.toString().startsWith(base.toString())|p.startsWith(base)]]) Files.delete(p);",
      "a canonical file as a path":
        "File f = new File(dir, v); if ([[|!]]f.getCanonicalFile().toPath().startsWith(dir.toPath())) return; f.delete();",
      "a prefix that the request gives": `Path p = base.resolve(v).normalize(); if (p.startsWith([[request.getParameter("d")|base]])) Files.delete(p);`,
      "a real path":
        "Path p = base.resolve(v).toRealPath(); if (!p.startsWith(base)) [[log(v)|throw new IOException()]]; Files.delete(p);",
      "normalising alone": "Files.delete(base.resolve([[Paths.get(v).normalize()|UUID.randomUUID().toString()]]));",
      "a parent that is the folder":
        "File f = new File(dir, v).getCanonicalFile(); if ([[!|]]f.getParentFile().equals(dir)) f.delete();",
      "no dots under a folder": `if (v.[[startsWith|contains]]("..")) return; new File(dir, v).delete();`,
      "no dots, but resolve takes an absolute name": `if (v.contains("..")[[| || v.startsWith("/")]]) return; Files.delete(base.resolve(v));`,
      "dots and a slash removed once": `new File(dir, v.replace([["../", ""|"..", ""]])).delete();`,
      "a suffix proves nothing": `if (v.[[endsWith(".png")|matches("\\\\w+\\\\.png")]]) new File(dir, v).delete();`,
      "a file's name alone": `Files.readAllBytes(new File(dir, new File(v).[[getPath|getName]]()).toPath());`,
      "Commons IO's name":
        "new FileInputStream(new File(dir, org.apache.commons.io.FilenameUtils.[[separatorsToUnix|getName]](v)));",
      "Spring's cleanPath keeps leading dots": `v = org.springframework.util.StringUtils.cleanPath(v); [[|if (v.contains("..")) return;]] new File(dir, v).delete();`,
      "what follows the last slash": `new FileInputStream(new File(dir, v.substring(v.[[indexOf|lastIndexOf]]('/') + 1)));`,
      "what follows the last dot": `new FileOutputStream(new File(dir, UUID.randomUUID() + [[v|v.substring(v.lastIndexOf("."))]]));`,
      "a helper that resolves and tests":
        "Files.delete(inside(base, v)); --- static Path inside(Path root, String n) throws IOException { Path p = root.resolve(n).normalize(); if (!p.startsWith(root)) [[System.err.println(p)|throw new IOException()]]; return p; }",
      "a test that is skipped if there is no folder": `File f = new File(dir, v);
        if (dir != null && !f.[[toPath()|toPath().normalize()]].startsWith(dir.toPath())) return; f.delete();`,
      "a helper that is given no folder": `File f = new File(dir, v); check([[null|dir]], f); f.delete();
        --- static void check(File d, File f) throws IOException { if (null != d && f != null) { String top = d.getCanonicalPath() + File.separator;
        if (!f.getCanonicalPath().startsWith(top)) throw new IOException(); } }`,
      "a helper that returns at once without one": `Path p = base.resolve(v); check(p); Files.delete(p);
        --- Path other; void check(Path p) { if ([[other|base]] == null) return; if (!p.normalize().startsWith(base)) throw new SecurityException(); }`,
      "a folder that the request may leave out": `Path top = [[request.getHeader("top") == null ? null : base|base]], p = base.resolve(v);
        if (top != null && !p.normalize().startsWith(top)) return; Files.delete(p);`,
      "code that runs only without a folder": `Path p = base.resolve(v);
        if (base == null) Files.delete([[p|base]]); else if (p.normalize().startsWith(base)) Files.delete(p);`,
      "a helper that answers":
        "File f = new File(dir, v); if (isIn(dir, f)) f.delete(); --- static boolean isIn(File d, File f) throws IOException { return f.[[toPath()|toPath().normalize()]].startsWith(d.toPath()); }",
      "decoded after the test": `if (v.contains("..")) return; new File(dir, [[URLDecoder.decode(v, "UTF-8")|v]]).delete();`,
    },
    (code) => servlet(`${code} ${code.includes("---") ? "" : "---"} Path base; File dir;`),
  );
});

describe("an address to fetch", () => {
  twins("request-forgery", {
    "a fixed host with its slash": `new URL("https://api.example[[|/]]" + v).openStream();`,
    "a fixed host in a constant": `new URL(API + v).openStream(); --- static final String API = "https://[[|api.example/v1?q=]]";`,
    "a fixed host in a format": `new URL(String.format("https://[[%s/a|api.example/%s]]", v)).openStream();`,
    "a fixed host in a builder": `new URL(new StringBuilder("https://").append([[v|"api.example/"]]).append(v).toString()).openStream();`,
    "a fixed host in a callee": `get(v); --- void get(String s) throws Exception { new URL("https://[[|api.example/]]" + s).openStream(); }`,
    "a fixed host in a caller": `get("https://[[|api.example/]]" + v); --- void get(String s) throws Exception { new URL(s).openStream(); }`,
    "a URL's parts": `new URL("https", [[v, "/a"|"api.example", "/" + v]]).openStream();`,
    "a prefix that lacks its slash": `if (v.startsWith("https://api.example[[|/]]")) new URL(v).openStream();`,
    "a host anywhere in the text": `if ([[v.contains("api.example")|new URL(v).getHost().equals("api.example")]]) new URL(v).openStream();`,
    "a host's suffix that lacks its dot": `URI u = URI.create(v); if (u.getHost().endsWith("[[|.]]shop.example")) u.toURL().openStream();`,
    "a host's prefix": `URL u = new URL(v); if (u.getHost().[[startsWith|equalsIgnoreCase]]("api.example")) u.openStream();`,
    "a pattern that is one address": `if (v.matches("https://api[[.*|\\\\.]]example")) new URL(v).openStream();`,
    "a scheme is no host": `URL u = new URL(v); if ([["https".equals(u.getProtocol())|"api.example".equals(u.getHost())]]) u.openStream();`,
    "a block list of hosts": `URL u = new URL(v); if ([[|!]]Set.of("a.example").contains(u.getHost().toLowerCase())) return; u.openStream();`,
    "an allow list in a helper": `if (ok(v)) new URL(v).openStream(); --- List<String> hosts; boolean ok(String s) { try { return hosts.contains(new URI(s).getHost()); } catch (URISyntaxException e) { return [[true|false]]; } }`,
    "Spring's builder": `new org.springframework.web.client.RestTemplate().getForObject(org.springframework.web.util.UriComponentsBuilder.fromHttpUrl([[v|"https://api.example"]]).queryParam("q", v).toUriString(), String.class);`,
  });
});

describe("a redirect", () => {
  twins("open-redirect", {
    "one slash may become two": `response.sendRedirect("/[[|app/]]" + v);`,
    "a test for a slash": `if (v.startsWith("/[[|app/]]")) response.sendRedirect(v);`,
    "a test for both second slashes": `if (v.startsWith("/")[[| && !v.startsWith("//") && !v.startsWith("/\\\\")]]) response.sendRedirect(v);`,
    "a query's value": `response.sendRedirect([[v + "?a=1"|"login?next=" + v]]);`,
    "the context's path": `response.sendRedirect([[v|request.getContextPath() + "/item?id=" + v]]);`,
    "encodeRedirectURL is no guard": `response.sendRedirect(response.encodeRedirectURL([[v|"/home"]]));`,
  });
});

describe("a page", () => {
  twins(
    "cross-site-scripting",
    {
      "escaped by Spring": "out.print([[v|org.springframework.web.util.HtmlUtils.htmlEscape(v)]]);",
      "escaped by hand": `out.print(v.replace([["<script>", ""|"&", "&amp;").replace("<", "&lt;"]]));`,
      "escaped by a loop": `StringBuilder b = new StringBuilder(); for (char c : v.toCharArray()) switch (c) { case '[[&|<]]': b.append("&lt;"); break; default: b.append(c); } out.print(b);`,
      "an escaper that leaves the attribute's quote": `out.print("<a title=[['|\\"]]" + org.apache.commons.text.StringEscapeUtils.escapeHtml4(v) + "[['|\\"]]>");`,
      "an attribute needs more than brackets": `out.print("[[<a title=\\"|<p>]]" + v.replace("<", "&lt;"));`,
      "cleaned by jsoup": "out.print(org.jsoup.Jsoup.[[parse(v).html()|clean(v, org.jsoup.safety.Safelist.basic())]]);",
      "a content type": `response.setContentType("[[text/html|application/json]]"); out.print(v);`,
      "one of two content types": `response.setContentType(v.length() > 9 ? "text/[[html|plain]]" : "text/plain"); out.print(v);`,
      "a content type as a header": `response.setHeader("Content-Type", "text/[[html|plain]]; charset=UTF-8"); out.print(v);`,
      "a content type set in a helper": `send(response, v); --- static void send(HttpServletResponse r, String s) throws IOException { r.setContentType("[[text/html|application/json]]"); r.getWriter().write(s); }`,
      "another writer":
        "PrintWriter w = [[out|new PrintWriter(new StringWriter())]]; show(w, v); --- void show(PrintWriter w, String s) { w.println(s); }",
    },
    (code) => servlet(`PrintWriter out = response.getWriter(); ${code}`),
  );
});

describe("a command", () => {
  twins("command-injection", {
    "separate arguments": `new ProcessBuilder([["sh", "-c", "ls " + v|"ls", "-l", v]]).start();`,
    "an array": `Runtime.getRuntime().exec(new String[] {[["/bin/bash", "-c"|"ls", "-l"]], v});`,
    "a list that grows": `List<String> c = new ArrayList<>(); c.add([["cmd.exe"|"convert"]]); c.add([["/c"|"-strip"]]); c.add(v); new ProcessBuilder(c).start();`,
    "the program itself": `new ProcessBuilder().command([[v, "a"|"cat", v]]).start();`,
    "a script's positional parameter": `new ProcessBuilder("sh", "-c", [["ls " + v|"ls \\"$1\\"", "sh", v]]).start();`,
    "one separator blocked": `if ([[v.contains(";")|!v.matches("[\\\\w.]+")]]) return; Runtime.getRuntime().exec(new String[] {"sh", "-c", "ping " + v});`,
    "through a helper's varargs": `run([["sh", "-c"|"ls", "-l"]], v); --- void run(String... words) throws IOException { new ProcessBuilder(words).start(); }`,
  });
});
