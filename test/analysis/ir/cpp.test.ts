import { describe, expect, it } from "vitest";
import { cpp } from "./helpers.js";

describe("objects", () => {
  it.each([
    [
      "destroys locals on every way out",
      "struct R { R(int); ~R(); }; void f(int n) { R a(1); if (n) { R b(2); throw 1; } }",
      "begin a unknown; R::new(&a, 1); if (n != 0) b1 else b2 | b1: begin b unknown; R::new(&b, 2); R::delete(&b); R::delete(&a); throw | b2: R::delete(&a); return",
    ],
    [
      "initialises bases and members in order",
      "struct B { B(int); }; struct A : B { std::string s; int d = 3; int *p; A() : p(0), B(1) {} };",
      "B::new(this, 1); std::string::new(this.s); store this.d, 3; store this.p, 0; return",
    ],
    [
      "destroys members and bases after the body",
      "struct B { ~B(); }; struct A : B { std::string s; ~A() { g(); } };",
      "g(); std::string::delete(this.s); B::delete(this); return",
    ],
    [
      "ends a temporary with its full expression",
      "void f(int n) { const char *p = std::to_string(n).c_str(); puts(p); }",
      "begin $0 unknown; std::to_string(n) into &$0; %2 = std::string::c_str(&$0); p = %2; std::string::delete(&$0); end $0; puts(p); return",
    ],
    [
      "extends a temporary that a reference holds",
      "void f(int n) { const std::string &s = std::to_string(n); g(); }",
      "begin $0 unknown; std::to_string(n) into &$0; s = &$0; g(); std::string::delete(&$0); return",
    ],
    [
      "moves a returned local without destroying it",
      "struct R { ~R(); int n; }; R f() { R r; return r; }",
      "begin r undefined; copy result, &r, 4; return",
    ],
    [
      "allocates, constructs, destroys and frees",
      "struct R { R(); ~R(); int n; }; void f(int n, void *at) { delete new R; delete[] new (std::nothrow) char[n]; new (at) R; }",
      "%2 = operator new(4); std::begin_object(%2); R::new(%2); if (%2 != 0) b1 else b2 | b1: R::delete(%2); jump b2 | b2: operator delete(%2); %3 = operator new[] nothrow(u64(n)); operator delete[](%3); std::begin_object(at); R::new(at); return",
    ],
    [
      "copies member by member",
      "struct A { std::string s; int n; }; void f(A &a, const A &b) { a = b; }",
      "std::string::assign(a.s, b.s); copy a.n, b.n, 4; return",
    ],
  ])("%s", (_, source, expected) => {
    expect(cpp(source)).toBe(expected);
  });
});

describe("calls", () => {
  it.each([
    [
      "passes references as addresses, and default arguments",
      "void set(int &out, int by = 7); int f() { int n; set(n); return n; }",
      "begin n undefined; set(&n, 7); %0 = load &n; return %0",
    ],
    [
      "lets a member hide a free function",
      'struct T { void remove(const char *); void f() { remove("a"); ::remove("b"); } };',
      'T::remove(this, "a"); remove("b"); return',
    ],
    [
      "reaches the only overrider",
      "struct B { virtual int v() = 0; }; struct A : B { int v() override { return 1; } }; int f(B *b) { return b->v(); }",
      "%1 = unknown(b) reaching A::v; return %1",
    ],
    [
      "calls member, friend and conversion operators",
      "struct R { int operator[](int); explicit operator bool(); friend bool operator==(R &, R &); }; int f(R &a) { return a ? a[1] : a == a; }",
      "%1 = R::operator bool(a); if (%1 != 0) b1 else b2 | b1: %2 = R::operator[](a, 1); %4 = %2; jump b3 | b2: %3 = R::operator==(a, a); %4 = %3; jump b3 | b3: return %4",
    ],
    [
      "passes this to a method of a class that is not in sight",
      "void Unseen::other() {} void Unseen::f(int x) { count_ = x; other(); }",
      "store this.count_, x; Unseen::other(this); return",
    ],
    [
      "hands a lambda's captures to unknown code",
      "void f(int a, int b) { run([&a, b] { return a + b; }); }",
      "begin a unknown; store &a, %0; unknown(&a, b); %2 = unknown; run(%2); return | lambda |   b0: %0 = unknown; %1 = unknown; %2 = load %0; %3 = load %1; return (%2 + %3)",
    ],
    [
      "jumps from a throw to its handler",
      "int f(int n) { try { if (n) throw 1; } catch (...) { return 1; } return 0; }",
      "if unknown b4 else b1 | b1: if (n != 0) b2 else b3 | b2: jump b4 | b3: jump b5 | b4: return 1 | b5: return 0",
    ],
    [
      "takes a template's parameters as unknown",
      "template <typename T, int N> T f(T *p) { return p[N]; }",
      "%1 = load p[#N x ?]; return %1",
    ],
  ])("%s", (_, source, expected) => {
    expect(cpp(source)).toBe(expected);
  });
});

describe("the library", () => {
  it.each([
    [
      "selects the move overloads",
      'void f(std::string &a, std::string &b) { a = b; a = std::move(b); a = "x"; }',
      'std::string::assign(a, b); std::string::moveAssign(a, b); std::string::operator=(a, "x"); return',
    ],
    [
      "makes a smart pointer from new",
      "struct M { int n = 1; }; int f() { auto p = std::make_unique<M>(); return p->n; }",
      "begin p unknown; %0 = operator new(4); std::begin_object(%0); store %0.n, 1; std::unique_ptr::new(&p, %0); %1 = std::unique_ptr::operator->(&p); %2 = load %1.n; std::unique_ptr::delete(&p); return %2",
    ],
    [
      "walks a vector by pointer",
      "void f(std::vector<int> &v) { for (auto &x : v) x = 0; }",
      "%1 = std::vector::begin(v); %2 = std::vector::end(v); %3 = %1; jump b1 | b1: while (%3 < %2) b2 else b4 | b2: x = %3; store x, 0; jump b3 | b3: %3 = %3[1 x 4]; jump b1 | b4: return",
    ],
    [
      "binds the parts of a map's entry",
      "void f(std::map<int, long> &m) { auto &[k, v] = *m.begin(); v = k; }",
      "%2 = std::map::begin(m); %1 = %2; k = %1.first; v = %1.second; %5 = load k; store v, %5; return",
    ],
    [
      "treats std::array as an array",
      "int f() { std::array<int, 4> a{}; return a[a.size()]; }",
      "begin a zeroed; %0 = load &a[4 x 4 of 4]; return %0",
    ],
    [
      "views a string's data",
      "void f(std::string &s) { std::string_view v = s; }",
      "begin v unknown; %1 = std::string::data(s); %2 = std::string::size(s); std::string_view::new(&v, %1, %2); return",
    ],
    [
      "names the functions of streams and of C",
      "void f(std::string &s, char *p, int n) { std::cin >> n; std::getline(std::cin, s); std::memset(p, 0, 1); std::remove(p, p, 0); }",
      "begin n unknown; store &n, %2; %3 = std::istream::operator>>(@cin, &n); std::getline(@cin, s); memset(p, 0, 1); std::remove(p, p, 0); return",
    ],
    [
      "writes out std::min",
      "size_t f(int n) { return std::min<size_t>(n, 8); }",
      "if (8 < u64(n)) b1 else b2 | b1: %1 = 8; jump b3 | b2: %1 = u64(n); jump b3 | b3: return %1",
    ],
  ])("%s", (_, source, expected) => {
    expect(cpp(source)).toBe(expected);
  });
});
