import { describe, expect, it } from "vitest";
import { controller, file, rulesIn, servlet, twins } from "./helpers.js";

const SQL = "sql-injection";
/** `RUN(x)` stands for a query that is made with x. */
const running = (code: string) =>
  `${code.replaceAll("RUN(", "Db.run(")}\nclass Db { static Statement db; static void run(Object o) { try { db.execute("SELECT " + o); } catch (SQLException e) {} } }`;
const classes = (code: string) => file(running(code));

describe("servlets", () => {
  twins(
    SQL,
    {
      "a header": `db.execute(request.[[getHeader("a")|getRemoteAddr()]]);`,
      "the path": "db.execute(request.[[getPathInfo|getContextPath]]());",
      "a cookie": 'for (Cookie c : request.getCookies()) db.execute("SELECT " + c.[[getValue|getMaxAge]]());',
      "the names of parameters":
        "for (String n : Collections.list(request.[[getParameterNames|getAttributeNames]]())) db.execute(n);",
      "the body's lines": `db.execute([[request.getReader()|new BufferedReader(new StringReader("a"))]].lines().collect(Collectors.joining()));`,
      "the body read into a buffer": `byte[] b = new byte[9]; [[request.getInputStream()|System.in]].read(b); db.execute(new String(b));`,
      "the body as Jackson's bean": `F f = new com.fasterxml.jackson.databind.ObjectMapper().readValue(request.getInputStream(), F.class); db.execute("SELECT " + f.[[name|id]]); --- static class F { public String name; public int id; }`,
      "the body as Gson's tree": `db.execute("SELECT " + com.google.gson.JsonParser.parseReader(request.getReader()).getAsJsonObject().get("a").[[getAsString|getAsInt]]());`,
      "a request that Spring holds": `import org.springframework.web.context.request.*;\ndb.execute(((ServletRequestAttributes) RequestContextHolder.getRequestAttributes()).getRequest().[[getParameter("a")|getMethod()]]);`,
    },
    (code) => servlet(`\n${code}`),
  );
  twins(
    SQL,
    {
      Jakarta: `import jakarta.servlet.http.HttpServletRequest;\nclass A { void f(HttpServletRequest r) { RUN(r.[[getQueryString|getScheme]]()); } }`,
      "a filter": `class A implements Filter { public void doFilter(ServletRequest q, ServletResponse r, FilterChain c) { RUN(((HttpServletRequest) q).[[getRequestURI|getMethod]]()); } }`,
      "a request's wrapper": `class A extends HttpServletRequestWrapper { void f() { RUN(super.[[getParameter("a")|getMethod()]]); } }`,
      "a request in a base class's field": `class Base { @Autowired protected HttpServletRequest request; String param(String n) { return request.getParameter(n); } } class A extends Base { void f() { RUN([[param("a")|"a"]]); } }`,
    },
    classes,
  );
});

describe("Spring's handlers", () => {
  twins(
    SQL,
    {
      "an annotated parameter": `@GetMapping void f(@RequestParam("a") [[String|long]] a) { RUN(a); }`,
      "a plain parameter": "[[@RequestMapping|]] void f(String a) { RUN(a); }",
      "a list": "@GetMapping void f(@RequestParam List<[[String|UUID]]> a) { RUN(a); }",
      "an optional": `@GetMapping void f(Optional<[[String|Integer]]> a) { RUN(a.get()); }`,
      "a map of parameters": `@GetMapping void f([[@RequestParam Map<String, Object>|org.springframework.ui.ModelMap]] a) { RUN(a.get("b")); }`,
      "a header or a setting": `@GetMapping void f([[@RequestHeader|@org.springframework.beans.factory.annotation.Value]]("a") String a) { RUN(a); }`,
      "a cookie or the session": `@GetMapping void f([[@CookieValue|@SessionAttribute]]("a") String a) { RUN(a); }`,
      "a form or the user":
        "@GetMapping void f([[@ModelAttribute|@org.springframework.security.core.annotation.AuthenticationPrincipal]] U u) { RUN(u.name); } static class U { String name; }",
      "an annotation that the application resolves":
        "@GetMapping void f([[@JsonParam|@CurrentUser]] String a) { RUN(a); }",
      "the principal": "@GetMapping void f(java.security.Principal p, String a) { RUN([[a|p.getName()]]); }",
      "an entity's body": "@PostMapping void f(HttpEntity<[[String|Long]]> e) { RUN(e.getBody()); }",
      "a page's order":
        "@GetMapping void f(org.springframework.data.domain.Pageable p) { RUN(p.[[getSort|getPageSize]]()); }",
      "a parameter with Swagger's annotation": `@GetMapping void f(@io.swagger.annotations.ApiParam("a") [[String|int]] a) { RUN(a); }`,
      "a web request": `@GetMapping void f(org.springframework.web.context.request.WebRequest r) { RUN(r.[[getParameter("a")|getContextPath()]]); }`,
    },
    (code) => `${controller(code.replaceAll("RUN(", "Db.run("))}${running("")}`,
  );
  twins(
    SQL,
    {
      "a mapping on an interface": `interface Api { @GetMapping("/a") void f(@RequestParam [[String|int]] a); } @RestController class A implements Api { public void f([[String|int]] a) { RUN(a); } }`,
      "a mapping of the project's own":
        "[[@GetMapping|]] @interface Read {} @RestController class A { @Read public void f(String a) { RUN(a); } }",
      "a generic base controller":
        "abstract class Base<T extends Named> { @PostMapping public void f(@RequestBody T t) { RUN(t.[[name|id]]); } } class Named { String name; long id; }",
      "WebFlux's body":
        "import reactor.core.publisher.Mono;\n@RestController class A { @PostMapping Mono<Void> f(@RequestBody Mono<[[String|Long]]> m) { return m.doOnNext(s -> RUN(s)).then(); } }",
      "WebFlux's exchange": `class A { void f(org.springframework.web.server.ServerWebExchange e) { RUN(e.getRequest().[[getQueryParams().getFirst("a")|getMethod()]]); } }`,
      "WebFlux's routes": `import org.springframework.web.reactive.function.server.*;\nclass A { Object f() { return RouterFunctions.route().GET("/a/{b}", r -> { RUN([[r.pathVariable("b")|"b"]]); return null; }).build(); } }`,
    },
    classes,
  );
});

describe("other frameworks", () => {
  twins(
    SQL,
    {
      "JAX-RS's parameter": `import jakarta.ws.rs.*;\nclass A { @GET public void f(@QueryParam("a") [[String|int]] a) { RUN(a); } }`,
      "JAX-RS's body": "import javax.ws.rs.*;\nclass A { [[@POST|]] public void f(String a) { RUN(a); } }",
      "JAX-RS's field": `import javax.ws.rs.*;\nclass A { [[@PathParam("a")|]] String a; @GET public void f() { RUN(a); } }`,
      "JAX-RS's bean": `import javax.ws.rs.*;\nclass B { @FormParam("a") String a; @FormParam("b") int b; } class A { @POST public void f(@BeanParam B b) { RUN(b.[[a|b]]); } }`,
      "JAX-RS's context": `import javax.ws.rs.core.*;\nclass A { @Context UriInfo uri; void f() { RUN(uri.[[getQueryParameters().getFirst("a")|getPathSegments().size()]]); } }`,
      "JAX-WS": "[[@javax.jws.WebService|]] class A { public void f(String a) { RUN(a); } }",
      "Struts 2's setter":
        "class A extends com.opensymphony.xwork2.ActionSupport { String a; [[public|private]] void setA(String a) { this.a = a; } public String execute() { RUN(a); return SUCCESS; } }",
      "Struts 2's request": `class A { void f() { RUN(org.apache.struts2.ServletActionContext.getRequest().[[getParameter("a")|getMethod()]]); } }`,
      "Struts 1's form":
        "import org.apache.struts.action.*;\nclass F extends ActionForm { String a; int b; public void setA(String a) { this.a = a; } String getA() { return a; } int getB() { return b; } } class A extends Action { public ActionForward execute(ActionMapping m, ActionForm form, HttpServletRequest q, HttpServletResponse r) { RUN(((F) form).[[getA|getB]]()); return null; } }",
      JSF: `class A { void f() { RUN(javax.faces.context.FacesContext.getCurrentInstance().getExternalContext().[[getRequestParameterMap|getApplicationMap]]().get("a")); } }`,
      "Vert.x's lambda": `class A { void f(io.vertx.ext.web.Router router) { router.get("/a").handler(c -> RUN([[c.request().getParam("a")|c.statusCode()]])); } }`,
      "Vert.x's body": `class A { void f(io.vertx.ext.web.RoutingContext c) { RUN(c.body().asJsonObject().[[getString|getInteger]]("a")); } }`,
      "Netty's request": `import io.netty.channel.*; import io.netty.handler.codec.http.*;\nclass A extends SimpleChannelInboundHandler<FullHttpRequest> { protected void channelRead0(ChannelHandlerContext c, FullHttpRequest r) { RUN([[new QueryStringDecoder(r.uri()).parameters().get("a").get(0)|c.name()]]); } }`,
      "Netty's bytes":
        "import io.netty.channel.*;\nclass A extends ChannelInboundHandlerAdapter { public void channelRead(ChannelHandlerContext c, Object m) { RUN(((io.netty.buffer.ByteBuf) m).[[toString(StandardCharsets.UTF_8)|readInt()]]); } }",
      Undertow: `class A { void f() { io.undertow.Undertow.builder().addHttpListener(80, "localhost").setHandler(e -> RUN(e.[[getQueryParameters().get("a").getFirst()|getStatusCode()]])); } }`,
      "Stapler's parameter":
        "import org.kohsuke.stapler.*;\nclass A { public void doCheck(@QueryParameter [[String|boolean]] a) { RUN(a); } }",
      "Stapler's request":
        "class A { public void doDynamic(org.kohsuke.stapler.StaplerRequest r) { RUN(r.[[getRestOfPath|getMethod]]()); } }",
      "Stapler's constructor":
        "class A { final String a; [[@org.kohsuke.stapler.DataBoundConstructor|]] A(String a) { this.a = a; } void perform() { RUN(a); } }",
      "the JDK's server": `class A { void f(com.sun.net.httpserver.HttpServer s) { s.createContext("/", e -> RUN(e.[[getRequestURI().getQuery()|getResponseCode()]])); } }`,
      Javalin: `class A { void f() { io.javalin.Javalin.create().get("/", c -> RUN([[c.queryParam("a")|"a"]])); } }`,
      Spark: `import static spark.Spark.*;\nclass A { void f() { get("/", (q, r) -> { RUN([[q.queryParams("a")|"a"]]); return 1; }); } }`,
      "a socket":
        "class A { void f(ServerSocket s) throws IOException { RUN(new DataInputStream(s.accept().getInputStream()).[[readUTF|readInt]]()); } }",
      gRPC: "class A extends BooksGrpc.BooksImplBase { public void find(Query q, [[io.grpc.stub.StreamObserver|List]]<Book> out) { RUN(q.getTitle()); } }",
      "a web socket":
        "class A { [[@javax.websocket.OnMessage|]] public void f(String a, javax.websocket.Session s) { RUN(a); } }",
      JMS: "import javax.jms.*;\nclass A implements MessageListener { public void onMessage(Message m) { RUN([[((TextMessage) m).getText()|m.getJMSTimestamp()]]); } }",
      "Kafka's listener": `class A { [[@org.springframework.kafka.annotation.KafkaListener(topics = "a")|]] public void f(String a) { RUN(a); } }`,
      "Kafka's records":
        "class A { void f(org.apache.kafka.clients.consumer.KafkaConsumer<String, String> c) { for (var r : c.poll(null)) RUN(r.[[value|offset]]()); } }",
      "Rabbit's listener": `class A { @org.springframework.amqp.rabbit.annotation.RabbitListener(queues = "a") public void f(M m) { RUN(m.[[a|b]]()); } record M(String a, int b) {} }`,
      "Rabbit's callback": `class A { void f(com.rabbitmq.client.Channel c) throws Exception { c.basicConsume("q", true, (tag, d) -> RUN([[new String(d.getBody())|"a"]]), tag -> {}); } }`,
    },
    classes,
  );
});

describe("uploads and archives", () => {
  const NAME = `[[NAME|UUID.randomUUID().toString()]]`;
  const named = (name: string) => NAME.replace("NAME", name);
  twins(
    "path-traversal",
    {
      "Spring's upload": `@PostMapping void f(org.springframework.web.multipart.MultipartFile u) throws Exception { u.transferTo(new File(dir, ${named("u.getOriginalFilename()")})); }`,
      "a servlet's part": `void f(HttpServletRequest r) throws Exception { for (Part p : r.getParts()) Files.copy(p.getInputStream(), dir.toPath().resolve(${named("p.getSubmittedFileName()")})); }`,
      "Commons FileUpload": `void f(org.apache.commons.fileupload.servlet.ServletFileUpload u, HttpServletRequest r) throws Exception { for (var i : u.parseRequest(r)) i.write(new File(dir, ${named("i.getName()")})); }`,
      "a zip stream": `void f(java.util.zip.ZipInputStream z) throws Exception { for (var e = z.getNextEntry(); e != null; e = z.getNextEntry()) Files.copy(z, dir.toPath().resolve(${named("e.getName()")})); }`,
      "a zip file's stream": `void f(java.util.zip.ZipFile z) { z.stream().forEach(e -> new File(dir, ${named("e.getName()")}).mkdirs()); }`,
      "a jar's enumeration": `void f(java.util.jar.JarFile j) throws Exception { var all = j.entries(); while (all.hasMoreElements()) new FileOutputStream(dir + "/" + ${named("all.nextElement().getName()")}); }`,
      "a tar's entry": `void f(org.apache.commons.compress.archivers.tar.TarArchiveInputStream t) throws Exception { new FileOutputStream(new File(dir, ${named("t.getNextTarEntry().getName()")})); }`,
      "an entry that is read, not written": `void f(java.util.zip.ZipEntry e) throws Exception { [[new FileOutputStream(new File(dir, e.getName()))|new java.util.zip.ZipEntry(e.getName())]]; }`,
    },
    (code) => controller(`File dir; ${code}`),
  );
});

describe("a handler's result", () => {
  const JAX_RS = "import javax.ws.rs.*; import javax.ws.rs.core.Response;\n";
  twins(
    "cross-site-scripting",
    {
      "a body or a view's name": `@GetMapping [[@ResponseBody|]] String f(String a, org.springframework.ui.Model m) { m.addAttribute("a", a); return [["<p>" + a|"page"]]; }`,
      "by what it produces": `@GetMapping(value = "/a", produces = MediaType.[[TEXT_HTML_VALUE|APPLICATION_JSON_VALUE]]) @ResponseBody String f(String a) { return a; }`,
      "by a list of types": `@GetMapping(produces = {"text/[[html|plain]];charset=UTF-8"}) @ResponseBody String f(String a) { return a; }`,
      "a text or an object": `@GetMapping @ResponseBody [[String|Map<String, String>]] f(String a) { return [[a|Map.of("a", a)]]; }`,
      "an entity's type":
        "@GetMapping ResponseEntity<String> f(String a) { return ResponseEntity.ok().contentType(MediaType.[[TEXT_HTML|TEXT_PLAIN]]).body(a); }",
      "an entity's headers":
        "@GetMapping ResponseEntity<String> f(String a) { HttpHeaders h = new HttpHeaders(); h.setContentType(MediaType.[[TEXT_HTML|APPLICATION_JSON]]); return new ResponseEntity<>(a, h, HttpStatus.OK); }",
      "an entity's header is not its body": `@GetMapping ResponseEntity<String> f(String a) { return ResponseEntity.ok().header("X-A", a).body([[a|"done"]]); }`,
      "JAX-RS's text": `${JAX_RS}@GET @Produces("[[text/html|application/json]]") public String f(@QueryParam("a") String a) { return a; }`,
      "JAX-RS's response": `${JAX_RS}@GET public Response f(@QueryParam("a") String a) { return Response.ok(a).type("text/[[html|plain]]").build(); }`,
      "Vert.x's response": `void f(io.vertx.ext.web.RoutingContext c) { c.response().putHeader("content-type", "[[text/html|application/json]]").end(c.pathParam("a")); }`,
    },
    controller,
  );
  twins(
    "open-redirect",
    {
      "a view's name": `@GetMapping String f(String a) { return "redirect:[[|/books/]]" + a; }`,
      "a view's name from a helper": `@GetMapping String f(String a) { return to([[a|"/"]]); } String to(String s) { return "redirect:" + s; }`,
      ModelAndView: `@GetMapping org.springframework.web.servlet.ModelAndView f(String a) { return new org.springframework.web.servlet.ModelAndView([["redirect:" + a|"page", "a", a]]); }`,
      setViewName: `@GetMapping org.springframework.web.servlet.ModelAndView f(String a) { var m = new org.springframework.web.servlet.ModelAndView(); m.setViewName("redirect:[[|/b?a=]]" + a); return m; }`,
      RedirectView: `@GetMapping Object f(String a) { return new org.springframework.web.servlet.view.RedirectView([[a|"/b/" + a]]); }`,
      "an entity's location": `@GetMapping ResponseEntity<Void> f(String a) { return ResponseEntity.status(302).location(URI.create([[a|"/b/" + a]])).build(); }`,
      "a header named Location": `@GetMapping void f(String a, HttpServletResponse r) { r.setHeader([[HttpHeaders.LOCATION|"X-Next"]], a); }`,
      "JAX-RS's seeOther": `${JAX_RS}@GET public Response f(@QueryParam("a") String a) { return Response.seeOther(URI.create([[a|"/b/" + a]])).build(); }`,
    },
    controller,
  );
  twins(
    "header-injection",
    {
      "a server that does not refuse line breaks": `void f(io.netty.handler.codec.http.HttpRequest q) { new io.netty.handler.codec.http.DefaultHttpHeaders([[false|]]).add("X-A", new io.netty.handler.codec.http.QueryStringDecoder(q.uri()).path()); }`,
    },
    controller,
  );
});

describe("what is hostile", () => {
  const LOCAL = {
    "the environment": `db.execute(System.getenv("A"));`,
    "a property": `db.execute(System.getProperty("a"));`,
    "a file": `db.execute(Files.readString(Path.of("a")));`,
    "a file's reader": `db.execute(new BufferedReader(new FileReader("a")).readLine());`,
    "a file of properties": `Properties p = new Properties(); p.load(new FileInputStream("a")); db.execute(p.getProperty("a"));`,
    "the console": "db.execute(new Scanner(System.in).nextLine());",
    "the database": `db.execute(db.executeQuery("SELECT a").getString(1));`,
    "the arguments": "--- public static void main(String[] given) throws Exception { db.execute(given[0]); }",
  };
  for (const [title, code] of Object.entries(LOCAL))
    it(`${title}, only with local`, () => {
      const found = [[], ["library"], ["local"]].map((threats) => rulesIn(servlet(code), { threats }));
      expect(found).toEqual([[], [], [SQL]]);
    });

  const library = (modifier: string) =>
    file(`public class Page { ${modifier} void ping(String host) throws Exception { run("ping " + host); }
      private void run(String line) throws Exception { new ProcessBuilder("sh", "-c", line).start(); } }`);

  it("a public method's parameter, only with library", () => {
    const found = [[], ["local"], ["library"]].map((threats) => rulesIn(library("public"), { threats }));
    expect(found).toEqual([[], [], ["command-injection"]]);
  });

  it("never the parameter of a method that outsiders cannot call", () => {
    expect(["private", ""].flatMap((modifier) => rulesIn(library(modifier), { threats: ["library"] }))).toEqual([]);
  });

  it("a constructor's parameter kept in a field, with library", () => {
    const code = file(`public class Page { private final String host; public Page(String host) { this.host = host; }
      public void ping() throws Exception { Runtime.getRuntime().exec("ping " + host); } }`);
    expect(rulesIn(code, { threats: ["library"] })).toEqual(["command-injection"]);
  });

  it("a request, whatever else is", () => {
    expect(rulesIn(servlet("db.execute(v);"), { threats: ["local", "library"] })).toEqual([SQL]);
  });
});

it("takes what a registry tells its listener for remote input", () => {
  const listener = (base: string) =>
    file(`import org.apache.dubbo.common.config.configcenter.*;
      class Rules implements ${base} {
        public void process(ConfigChangedEvent event) { new org.yaml.snakeyaml.Yaml().load(event.getContent()); } }`);
  expect(["ConfigurationListener", "Cloneable"].map((base) => rulesIn(listener(base)))).toEqual([
    ["unsafe-deserialisation"],
    [],
  ]);
});

it("takes a Vert.x response's status message for the server's own text", () => {
  const sending = (text: string) =>
    file(`public class Page { public void end(io.vertx.core.http.HttpServerResponse r, String text) {
      r.putHeader("Content-Type", "text/html").end(${text}); } }`);
  const found = ["text", "r.getStatusMessage()"].map((text) => rulesIn(sending(text), { threats: ["library"] }));
  expect(found).toEqual([["cross-site-scripting"], []]);
});
