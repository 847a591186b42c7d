import { describe, expect, it } from "vitest";
import { expectTwins, rulesIn } from "./helpers.js";

describe("a library's object leaks unless it is released or handed over", () => {
  it.each(
    Object.entries({
      "OpenSSL, a copy": `int f(X509_CRL *crl) {
        X509_CRL *copy = X509_CRL_dup(crl);
        if (!copy) return -1;
        [[|X509_CRL_free(copy);]]
        return 0;
      }`,
      "OpenSSL, a chain that a context takes": `void f(SSL_CTX *ctx, X509_STORE_CTX *store) {
        void *chain = X509_STORE_CTX_get1_chain(store);
        [[sk_X509_num(chain);|SSL_CTX_set0_chain(ctx, chain);]]
      }`,
      "OpenSSL, a number that is made only if none is given": `int f(const unsigned char *bytes, BIGNUM *given) {
        BIGNUM *n = BN_bin2bn(bytes, 16, [[NULL|given]]);
        if (!n) return -1;
        return BN_num_bits(n);
      }`,
      "libevent, a buffer": `void f(struct bufferevent *peer) {
        struct evbuffer *out = evbuffer_new();
        evbuffer_add(out, "ok", 2);
        bufferevent_write_buffer(peer, out);
        [[|evbuffer_free(out);]]
      }`,
      "libevent, an event that its loop holds": `void f(struct event_base *base, int fd, event_callback_fn ready) {
        struct event *ev = event_new(base, fd, 2, ready, event_self_cbarg());
        [[|event_add(ev, NULL);]]
      }`,
      cJSON: `void f(cJSON *parent) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddNumberToObject(item, "n", 1);
        [[|cJSON_AddItemToObject(parent, "item", item);]]
      }`,
      Jansson: `int f(const char *text) {
        json_error_t error;
        json_t *root = json_loads(text, 0, &error);
        if (!root) return error.line;
        int size = json_array_size(root);
        [[|json_decref(root);]]
        return size;
      }`,
      PCRE2: `int f(pcre2_code *code, const unsigned char *text) {
        pcre2_match_data *data = pcre2_match_data_create_from_pattern(code, NULL);
        int found = pcre2_match(code, text, 4, 0, 0, data, NULL);
        [[|pcre2_match_data_free(data);]]
        return found;
      }`,
      OpenLDAP: `int f(LDAP *ld, LDAPMessage *entry) {
        struct berval **values = ldap_get_values_len(ld, entry, "cn");
        if (!values) return 0;
        int count = ldap_count_values_len(values);
        [[|ldap_value_free_len(values);]]
        return count;
      }`,
      Xlib: `void f(Display *display, Window window) {
        char *name;
        if (!XFetchName(display, window, &name)) return;
        puts(name);
        [[|XFree(name);]]
      }`,
      libpcap: `int f(void) {
        char error[256];
        pcap_t *capture = pcap_open_offline("a.pcap", error);
        if (!capture) return puts(error);
        int kind = pcap_datalink(capture);
        [[|pcap_close(capture);]]
        return kind;
      }`,
      libudev: `int f(struct udev_monitor *monitor) {
        struct udev_device *device = udev_monitor_receive_device(monitor);
        if (!device) return 0;
        int hasNode = udev_device_get_devnode(device) != NULL;
        [[|udev_device_unref(device);]]
        return hasNode;
      }`,
      Expat: `void f(void *state) {
        XML_Parser parser = XML_ParserCreate(NULL);
        if (!parser) return;
        XML_SetUserData(parser, state);
        [[|XML_ParserFree(parser);]]
      }`,
    }),
  )("%s", (_, code) => expectTwins("memory-leak", code));

  it("a process's descriptor", () =>
    expectTwins(
      "resource-leak",
      `int f(int pid) {
        int fd = pidfd_open(pid, 0);
        if (fd < 0) return 0;
        [[|close(fd);]]
        return 1;
      }`,
    ));

  it("the input that a libyaml parser holds", () =>
    expectTwins(
      "memory-leak",
      `void f(yaml_parser_t *parser, const char *text) {
        char *copy = strdup(text);
        if (!copy) return;
        yaml_parser_initialize(parser);
        [[|yaml_parser_set_input_string(parser, copy, strlen(copy));]]
      }`,
    ));
});

it.each(["evhttp_request_get_uri(from)", "evbuffer_readln(from, NULL, 0)", "ldap_get_dn(from, from)"])(
  "%s gives remote data",
  (call) =>
    expectTwins(
      "command-injection",
      `char *f(void *from) {
      char *text = ${call};
      if (text) [[system|puts]](text);
      return text;
    }`,
    ),
);

it.each(
  Object.entries({
    "a count that tells of no list": `int f(Display *display, XVisualInfo *wanted) {
      int count;
      XVisualInfo *found = XGetVisualInfo(display, 0, wanted, &count);
      if (count == 0) return -1;
      XFree(found);
      return count;
    }`,
    "a result that is freed after a failed search": `int f(LDAP *ld) {
      LDAPMessage *result;
      int code = ldap_search_ext_s(ld, "o=a", 2, "(cn=b)", NULL, 0, NULL, NULL, NULL, 0, &result);
      ldap_msgfree(result);
      return code;
    }`,
    "a connection that only its callbacks hold": `void f(struct event_base *base, int fd, bufferevent_data_cb read) {
      struct bufferevent *peer = bufferevent_socket_new(base, fd, 1);
      bufferevent_setcb(peer, read, NULL, NULL, malloc(8));
    }`,
    "a captured packet": `int f(pcap_t *capture) {
      struct header { unsigned caplen; } *header;
      const unsigned char *packet;
      if (pcap_next_ex(capture, &header, &packet) != 1 || header->caplen < 14) return -1;
      return packet[12];
    }`,
    "a project's own function of the same name": `struct value { void *object; };
      void *json_object(struct value *value) { return value->object; }
      int f(struct value *value) { return json_object(value) != NULL; }`,
  }),
)("reports nothing for %s", (_, code) => expect(rulesIn(code)).toEqual([]));
