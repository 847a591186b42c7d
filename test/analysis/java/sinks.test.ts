import { describe, expect, it } from "vitest";
import { hazardsIn, servlet, twinOf, twins } from "./helpers.js";

/** Each case is the packages that it imports, its fields, and its statements. */
function sinks(rule: string, cases: Record<string, [packages: string, fields: string, statements: string]>): void {
  const programs = Object.entries(cases).map(([title, [packages, fields, statements]]) => {
    const imports = packages
      .split(" ")
      .filter(Boolean)
      .map((name) => `\nimport ${name}${/\.[A-Z]/.test(name) ? "" : ".*"};\n`);
    return [title, `${imports.join("")} ${statements} --- ${fields && `${fields};`}`];
  });
  twins(rule, Object.fromEntries(programs), servlet);
}

const V = `[[v|"a"]]`;
const WHERE = `"FROM Book WHERE title = [['" + v + "'"|:t"]]`;

describe("queries", () => {
  sinks("sql-injection", {
    "JDBC's prepared text": [
      "",
      "Connection c",
      `c.prepareStatement("SELECT a FROM b WHERE c = ? ORDER BY " + ${V}).setString(1, v);`,
    ],
    "JDBC's call": ["", "Connection c", `c.prepareCall("{call " + ${V} + "}");`],
    "JDBC's batch": ["", "", `db.addBatch(${V});`],
    JdbcTemplate: [
      "org.springframework.jdbc.core",
      "JdbcTemplate t",
      `t.query("SELECT a WHERE b = [[" + v|?"]], (r, n) -> r.getString(1), v);`,
    ],
    NamedParameterJdbcTemplate: [
      "org.springframework.jdbc.core.namedparam",
      "NamedParameterJdbcTemplate t",
      `t.update(${WHERE}, Map.of("t", v));`,
    ],
    JdbcClient: ["org.springframework.jdbc.core.simple", "JdbcClient c", `c.sql(${WHERE}).param("t", v).update();`],
    JdbcDaoSupport: ["org.springframework.jdbc.core.support", "JdbcDaoSupport d", `d.getJdbcTemplate().execute(${V});`],
    JPA: [
      "jakarta.persistence",
      "EntityManager m",
      `m.createQuery(${WHERE}, Object.class).setParameter("t", v).getResultList();`,
    ],
    "JPA's native query": [
      "javax.persistence",
      "EntityManagerFactory f",
      `f.createEntityManager().createNativeQuery(${WHERE});`,
    ],
    Hibernate: [
      "org.hibernate",
      "SessionFactory f",
      `f.getCurrentSession().createQuery(${WHERE}).setParameter("t", v).list();`,
    ],
    "Hibernate's restriction": ["org.hibernate.criterion", "", `Restrictions.[[sqlRestriction(|eq("a", ]]v);`],
    jOOQ: [
      "org.jooq org.jooq.impl",
      "DSLContext c",
      `c.select().from("b").where([["a = " + v|DSL.field("a").eq(v)]]).fetch();`,
    ],
    "jOOQ's bindings": ["org.jooq", "DSLContext c", `c.fetch("SELECT a WHERE b = [[" + v|?", v]]);`],
    "MyBatis-Plus": [
      "com.baomidou.mybatisplus.core.conditions.query",
      "",
      `new QueryWrapper<Object>().eq("a", v).last("LIMIT " + ${V});`,
    ],
    PageHelper: ["com.github.pagehelper", "", `PageHelper.startPage(1, 9, ${V});`],
    Jdbi: ["org.jdbi.v3.core", "Jdbi j", `j.withHandle(h -> h.createQuery(${WHERE}).bind("t", v));`],
  });
  sinks("nosql-injection", {
    "MongoDB's where": [
      "com.mongodb.client.model",
      "com.mongodb.client.MongoCollection c",
      `c.find(Filters.[[where("this.a == " + |eq("a", ]]v));`,
    ],
    "MongoDB's $where key": ["com.mongodb", "DBCollection c", `c.find(new BasicDBObject("[[$where|title]]", v));`],
    "Spring's BasicQuery": [
      "org.springframework.data.mongodb.core.query",
      "org.springframework.data.mongodb.core.MongoTemplate t",
      `t.find([[new BasicQuery(v)|Query.query(Criteria.where("a").is(v))]], Object.class);`,
    ],
  });
  sinks("ldap-injection", {
    JNDI: [
      "javax.naming.directory",
      "",
      `new InitialDirContext().search("ou=a", "(uid=" + [[v|org.springframework.ldap.support.LdapEncoder.filterEncode(v)]] + ")", new SearchControls());`,
    ],
    "Spring LDAP": ["org.springframework.ldap.core", "LdapTemplate t", `t.authenticate("", "(uid=" + ${V} + ")", v);`],
  });
  sinks("xpath-injection", {
    JAXP: [
      "javax.xml.xpath",
      "org.w3c.dom.Document d",
      `XPathFactory.newInstance().newXPath().evaluate("//a[@b='" + ${V} + "']", d);`,
    ],
    dom4j: ["", "org.dom4j.Document d", `d.selectNodes("//a[@b='" + ${V} + "']");`],
  });
});

describe("files", () => {
  sinks("path-traversal", {
    "a name, not the content": ["", "", `Files.writeString(Paths.get("/srv", ${V}), v);`],
    "a move's target": ["", "", `Files.move(Path.of("a"), Path.of(${V}));`],
    "a listing": ["", "", `Files.list(FileSystems.getDefault().getPath(${V}));`],
    RandomAccessFile: ["", "", `new RandomAccessFile(${V}, "r");`],
    "a scanner of a file, not of a text": ["", "", "new Scanner([[new File(v)|v]]);"],
    "Commons IO": ["org.apache.commons.io", "", `FileUtils.writeStringToFile(new File(${V}), v, "UTF-8");`],
    Guava: ["", "", `com.google.common.io.Files.toByteArray(new File(${V}));`],
    "Spring's file resource": [
      "org.springframework.core.io",
      "",
      `new FileSystemResource("/srv/" + ${V}).getInputStream();`,
    ],
    "Spring's URL resource": [
      "org.springframework.core.io",
      "Path base",
      `new UrlResource(base.resolve(${V}).toUri()).getInputStream();`,
    ],
    "Spring's class path": ["org.springframework.core.io", "", `new ClassPathResource("a/" + ${V}).getInputStream();`],
    "a class's resource": ["", "", `getClass().getResourceAsStream("/a/" + ${V});`],
    "the context's real path": ["", "", `new FileInputStream(getServletContext().getRealPath(${V}));`],
    "a dispatcher": ["", "", `request.getRequestDispatcher([[v|"/a.jsp?b=" + v]]).forward(request, response);`],
  });
});

describe("HTTP clients", () => {
  const URL = `[[v|"https://api.example/a?b=" + v]]`;
  sinks("request-forgery", {
    URLConnection: ["", "", `((HttpURLConnection) new URL(${URL}).openConnection()).getInputStream();`],
    "the JDK's client": [
      "java.net.http.HttpRequest",
      "java.net.http.HttpClient c",
      `c.send(HttpRequest.newBuilder().uri(URI.create(${URL})).header("a", v).build(), null);`,
    ],
    "Apache's 4": [
      "org.apache.http.client.methods org.apache.http.impl.client",
      "",
      `HttpClients.createDefault().execute(new HttpGet(${URL}));`,
    ],
    "Apache's 5": ["org.apache.hc.client5.http.fluent", "", `Request.get(${URL}).execute();`],
    "Apache's 3": [
      "org.apache.commons.httpclient.methods",
      "org.apache.commons.httpclient.HttpClient c",
      `c.executeMethod(new GetMethod(${URL}));`,
    ],
    OkHttp: ["okhttp3", "", `new OkHttpClient().newCall(new Request.Builder().get().url(${URL}).build()).execute();`],
    RestTemplate: [
      "org.springframework.web.client",
      "RestTemplate t",
      `t.getForEntity([[v|"https://api.example/{a}"]], String.class, v);`,
    ],
    WebClient: [
      "org.springframework.web.reactive.function.client",
      "",
      `WebClient.create().get().uri(${URL}).retrieve();`,
    ],
    RestClient: ["org.springframework.web.client", "RestClient c", `c.post().uri(${URL}).body(v).retrieve();`],
    "JAX-RS": ["javax.ws.rs.client", "", `ClientBuilder.newClient().target(${URL}).request().get();`],
    jsoup: ["org.jsoup", "", `Jsoup.connect(${URL}).get();`],
    ImageIO: ["javax.imageio", "", `ImageIO.read(new URL(${URL}));`],
    "Commons IO": ["org.apache.commons.io", "", `IOUtils.toByteArray(URI.create(${URL}));`],
    "a provider of keys": ["com.auth0.jwk", "", `new JwkProviderBuilder(new URL(${URL})).build();`],
    "a socket": ["", "", `new Socket(${V}, 80);`],
  });
});

describe("XML parsers", () => {
  const BODY = "request.getInputStream()";
  const DOCTYPE = `"http://apache.org/xml/features/disallow-doctype-decl"`;
  const PARSERS = "javax.xml.parsers javax.xml.XMLConstants org.xml.sax";
  const dom = (settings: string, fields = "") => [
    PARSERS,
    fields,
    `var f = DocumentBuilderFactory.newInstance(); ${settings} f.newDocumentBuilder().parse(new InputSource(new StringReader(v)));`,
  ];
  sinks("xml-entities", {
    "a feature's value": dom(`f.setFeature(${DOCTYPE}, [[false|true]]);`),
    "a feature's name": dom(
      `f.setFeature([["http://xml.org/sax/features/namespaces"|NAME]], true);`,
      `static final String NAME = ${DOCTYPE}`,
    ),
    "both kinds of external entity": dom(
      `f.setFeature("http://xml.org/sax/features/external-parameter-entities", false); [[|f.setFeature("http://xml.org/sax/features/external-general-entities", false); f.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);]]`,
    ),
    "entities that are not expanded are still read": dom(
      `[[f.setExpandEntityReferences(false);|f.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");]]`,
    ),
    "a feature on one branch": dom(`[[if (v.length() > 9)|]] f.setFeature(${DOCTYPE}, true);`),
    "a feature on another factory": dom(`[[DocumentBuilderFactory.newInstance()|f]].setFeature(${DOCTYPE}, true);`),
    "a feature in a try": dom(
      `try { f.setFeature(${DOCTYPE}, [[false|true]]); } catch (ParserConfigurationException e) { log("old parser"); }`,
    ),
    "a feature set by a helper": dom(
      "harden(f);",
      `void harden(DocumentBuilderFactory f) throws Exception { f.[[setNamespaceAware(|setFeature(${DOCTYPE}, ]]true); }`,
    ),
    "a feature set too late": [
      PARSERS,
      "",
      `var f = DocumentBuilderFactory.newInstance(); [[|f.setFeature(${DOCTYPE}, true);]] f.newDocumentBuilder().parse(${BODY}); f.setFeature(${DOCTYPE}, true);`,
    ],
    "a parser from a helper": [
      PARSERS,
      `static DocumentBuilder make() throws Exception { var f = DocumentBuilderFactory.newInstance(); [[|f.setFeature(${DOCTYPE}, true);]] return f.newDocumentBuilder(); }`,
      `make().parse(${BODY});`,
    ],
    "a factory in a constant": [
      PARSERS,
      `static final SAXParserFactory F = SAXParserFactory.newInstance(); static { try { F.setFeature(${DOCTYPE}, [[false|true]]); } catch (Exception e) { throw new Error(e); } }`,
      `F.newSAXParser().parse(${BODY}, new org.xml.sax.helpers.DefaultHandler());`,
    ],
    XMLReader: [
      PARSERS,
      "",
      `XMLReader r = SAXParserFactory.newInstance().newSAXParser().getXMLReader(); [[|r.setFeature(${DOCTYPE}, true);]] r.parse(new InputSource(${BODY}));`,
    ],
    StAX: [
      "javax.xml.stream",
      "",
      `var f = XMLInputFactory.newFactory(); f.setProperty(XMLInputFactory.[[IS_COALESCING|SUPPORT_DTD]], Boolean.FALSE); f.createXMLStreamReader(${BODY});`,
    ],
    "a transformer": [
      "javax.xml.XMLConstants javax.xml.transform javax.xml.transform.stream",
      "Result out",
      `var f = TransformerFactory.newInstance(); [[|f.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");]] f.newTransformer().transform(new StreamSource(${BODY}), out);`,
    ],
    "a transformer given a tree": [
      "javax.xml.transform javax.xml.transform.dom javax.xml.transform.stream",
      "Result out; org.w3c.dom.Document d",
      `d.getDocumentElement().setTextContent(v); TransformerFactory.newInstance().newTransformer().transform([[new StreamSource(new StringReader(v))|new DOMSource(d)]], out);`,
    ],
    "a validator": [
      "javax.xml.XMLConstants javax.xml.validation javax.xml.transform.stream",
      "",
      `Validator x = SchemaFactory.newDefaultInstance().newSchema().newValidator(); [[|x.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");]] x.validate(new StreamSource(${BODY}));`,
    ],
    "an XPath over a source": [
      "javax.xml.xpath org.xml.sax",
      "",
      `XPathFactory.newInstance().newXPath().evaluate("/a", new InputSource(new StringReader(${V})));`,
    ],
    dom4j: ["org.dom4j.io", "", `SAXReader r = new SAXReader(); [[|r.setFeature(${DOCTYPE}, true);]] r.read(${BODY});`],
    JDOM: [
      "org.jdom2.input",
      "",
      `SAXBuilder b = new SAXBuilder(); [[|b.setFeature(${DOCTYPE}, true);]] b.build(${BODY});`,
    ],
    Digester: [
      "org.apache.commons.digester3",
      "",
      `Digester d = new Digester(); [[|d.setFeature(${DOCTYPE}, true);]] d.parse(${BODY});`,
    ],
  });
});

describe("deserialisers", () => {
  const BODY = "request.getInputStream()";
  sinks("unsafe-deserialisation", {
    "a cookie's bytes": [
      "",
      "",
      `new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(${V}))).readObject();`,
    ],
    "a filter set too late": [
      "",
      "ObjectInputFilter f",
      `var in = new ObjectInputStream(${BODY}); [[|in.setObjectInputFilter(f);]] in.readObject(); in.setObjectInputFilter(f);`,
    ],
    "a stream that checks its classes": [
      "",
      `static class In extends ObjectInputStream { In(InputStream s) throws IOException { super(s); } [[|protected Class<?> resolveClass(ObjectStreamClass c) throws IOException, ClassNotFoundException { if (!c.getName().equals("shop.Cart")) throw new InvalidClassException("no"); return super.resolveClass(c); }]] }`,
      `new In(${BODY}).readObject();`,
    ],
    "Commons IO's validating stream": [
      "org.apache.commons.io.serialization",
      "",
      `ObjectInputStream in = new [[ObjectInputStream|ValidatingObjectInputStream]](${BODY}); in.readObject();`,
    ],
    "Commons Lang": ["org.apache.commons.lang3", "", `SerializationUtils.deserialize(${V}.getBytes());`],
    XMLDecoder: ["java.beans", "", `new XMLDecoder([[${BODY}|System.in]]).readObject();`],
    "Jackson's default typing": [
      "com.fasterxml.jackson.databind",
      "",
      "var m = new ObjectMapper(); [[m.enableDefaultTyping();|]] m.readValue(v, Object.class);",
    ],
    "Jackson's mapper in a field": [
      "com.fasterxml.jackson.databind",
      "final ObjectMapper m = new ObjectMapper()[[.enableDefaultTyping()|]]",
      "m.readValue(v, Object.class);",
    ],
    SnakeYAML: [
      "org.yaml.snakeyaml org.yaml.snakeyaml.constructor",
      "",
      "new Yaml([[|new SafeConstructor()]]).load(v);",
    ],
    XStream: [
      "com.thoughtworks.xstream com.thoughtworks.xstream.security",
      "",
      "var x = new XStream(); x.addPermission([[AnyTypePermission.ANY|NoTypePermission.NONE]]); x.fromXML(v);",
    ],
    Hessian: ["com.caucho.hessian.io", "", `new Hessian2Input(${BODY}).[[readObject|readString]]();`],
    Kryo: [
      "com.esotericsoftware.kryo com.esotericsoftware.kryo.io",
      "",
      `var k = new Kryo(); k.setRegistrationRequired([[false|true]]); k.readClassAndObject(new Input(${BODY}));`,
    ],
    Fastjson: [
      "com.alibaba.fastjson com.alibaba.fastjson.parser",
      "",
      `JSON.parseObject(${V}, Object.class, Feature.SupportAutoType);`,
    ],
  });
});

describe("engines", () => {
  sinks("code-injection", {
    SpEL: [
      "org.springframework.expression.spel.standard",
      "",
      `new SpelExpressionParser().parseExpression(${V}).getValue(v);`,
    ],
    "SpEL's context": [
      "org.springframework.expression.spel.standard org.springframework.expression.spel.support",
      "",
      "new SpelExpressionParser().parseExpression(v).getValue([[new StandardEvaluationContext()|SimpleEvaluationContext.forReadOnlyDataBinding().build()]]);",
    ],
    OGNL: ["ognl", "", `Ognl.getValue(Ognl.parseExpression(${V}), v);`],
    EL: [
      "javax.el",
      "ELContext c",
      `ExpressionFactory.newInstance().createValueExpression(c, ${V}, String.class).getValue(c);`,
    ],
    "a constraint's message": [
      "javax.validation",
      "ConstraintValidatorContext c",
      `c.buildConstraintViolationWithTemplate("bad " + ${V}).addConstraintViolation();`,
    ],
    JEXL: [
      "org.apache.commons.jexl3",
      "",
      `new JexlBuilder().create().createExpression(${V}).evaluate(new MapContext());`,
    ],
    MVEL: ["org.mvel2", "", `MVEL.eval(${V}, Map.of("a", v));`],
    Groovy: ["groovy.lang", "", `var s = new GroovyShell(); s.setVariable("a", v); s.evaluate(${V});`],
    "a script engine": [
      "javax.script",
      "",
      `var e = new ScriptEngineManager().getEngineByName("js"); e.put("a", v); e.eval(${V});`,
    ],
    FreeMarker: [
      "freemarker.template",
      "Configuration c",
      `new Template("a", new StringReader(${V}), c).process(Map.of("a", v), new StringWriter());`,
    ],
    Velocity: [
      "org.apache.velocity org.apache.velocity.app",
      "",
      `var c = new VelocityContext(); c.put("a", v); Velocity.evaluate(c, new StringWriter(), "a", ${V});`,
    ],
    Thymeleaf: [
      "org.thymeleaf org.thymeleaf.context",
      "",
      `var c = new Context(); c.setVariable("a", v); new TemplateEngine().process(${V}, c);`,
    ],
    JNDI: ["javax.naming", "", `new InitialContext().lookup([[v|"java:comp/env/jdbc/shop"]]);`],
    "a JDBC URL": ["", "", `DriverManager.getConnection([[v|"jdbc:h2:mem:"]], v, v);`],
    "a pool's URL": ["com.zaxxer.hikari", "", `new HikariConfig().[[setJdbcUrl|setUsername]](v);`],
  });
  sinks("command-injection", {
    "Commons Exec": [
      "org.apache.commons.exec",
      "",
      `new DefaultExecutor().execute(CommandLine.parse([["ls " + v)|"ls").addArgument(v)]]);`,
    ],
    JSch: ["com.jcraft.jsch", "ChannelExec c", `c.setCommand("ls " + ${V});`],
  });
  sinks("unsafe-reflection", {
    "a class's name": ["", "", `getClass().getClassLoader().loadClass(${V}).newInstance();`],
    "a method's name": ["", "", `getClass().getMethod(${V}, String.class).invoke(this, v);`],
  });
  it.each([
    `[["a".matches(v)|v.matches("a")]];`,
    `"a".[[replaceAll|replace]](v, "");`,
    `Pattern.compile("^" + [[v|Pattern.quote(v)]] + ".*");`,
  ])("a pattern, which is off by default: %s", (code) => {
    const rulesOf = (side) => hazardsIn(twinOf(servlet(code), side)).map(({ rule, score }) => [rule, score < 0.5]);
    expect([rulesOf("flawed"), rulesOf("safe")]).toEqual([[["regex-injection", true]], []]);
  });
});

describe("less common libraries", () => {
  sinks("command-injection", {
    SSHJ: ["net.schmizz.sshj", "SSHClient c", `c.startSession().exec("ls " + ${V});`],
    "zt-exec": ["org.zeroturnaround.exec", "", `new ProcessExecutor().command("sh", "-c", ${V}).execute();`],
    "Hadoop's shell": ["org.apache.hadoop.util", "", `Shell.execCommand("sh", "-c", ${V});`],
  });
  sinks("path-traversal", {
    "Hadoop's files": [
      "org.apache.hadoop.fs.FileSystem org.apache.hadoop.fs.Path",
      "FileSystem f",
      `f.open(new Path("/srv", ${V}));`,
    ],
    OSGi: ["org.osgi.framework", "Bundle b", `b.getEntry("web/" + ${V});`],
    Restlet: ["org.restlet", "Request r", `new File("/srv", [[r.getEntityAsText()|"a"]]).delete();`],
    Sling: [
      "org.apache.sling.api",
      "SlingHttpServletRequest r",
      `new File("/srv", [[r.getRequestPathInfo().getSuffix()|"a"]]).delete();`,
    ],
  });
  sinks("cross-site-scripting", {
    GWT: ["com.google.gwt.user.client.ui", "", `new [[HTML|Label]](v);`],
    Vaadin: ["com.vaadin.flow.component", "", `new [[Html|Text]](v);`],
  });
});
