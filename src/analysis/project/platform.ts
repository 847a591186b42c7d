/** The first configuration: 64-bit Linux with GCC, and the project's features switched on. */
import { words } from "../../code/source/tokens/keywords.js";
import { type Dialect, type Macro, macroFrom } from "./macros.js";

export const OTHER_PLATFORMS = words(`win32 win64 windows wince win32ce winnt winrt msvc mingw cygwin msdos djgpp os400
  amiga amigaos macos macosx osx darwin apple plan9 riscos vms openvms vxworks symbian netware beos haiku solaris sunos
  aix hpux irix freebsd openbsd netbsd dragonfly android fuchsia qnx zos emscripten arm64 aarch64 mips powerpc ppc ppc64
  sparc s390 s390x riscv ia64 m68k`);

const STANDARD_HEADERS = words(`assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
  stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype
  alloca dirent dlfcn endian err fcntl fnmatch getopt glob grp iconv ifaddrs langinfo libgen malloc memory netdb poll
  pthread pwd regex sched search semaphore spawn strings syslog termios unistd utime windows winsock2 io process`);

export function isStandardHeader(spelling: string): boolean {
  return /^(?:sys|netinet|arpa)\//.test(spelling) || STANDARD_HEADERS.has(spelling.replace(/\.h$/, ""));
}

/** The standard functions of which projects keep their own copy, for systems that lack them. */
export const REPLACEABLE =
  words(`malloc calloc realloc reallocarray free alloca aligned_alloc posix_memalign memcpy memmove
  memset memcmp memchr memrchr memmem mempcpy bcopy bzero explicit_bzero strlen strnlen strcpy strncpy stpcpy stpncpy strcat
  strncat strlcpy strlcat strdup strndup strcmp strncmp strcasecmp strncasecmp strchr strrchr strchrnul strstr strcasestr
  strpbrk strspn strcspn strsep strtok_r strerror strtol strtoul strtoll strtoull strtod printf fprintf sprintf snprintf
  vfprintf vsprintf vsnprintf asprintf vasprintf getline getdelim fopen fdopen freopen fclose fflush fseek open openat close
  read write pread pwrite dup dup2 pipe fcntl stat lstat fstat readlink realpath getcwd opendir fdopendir closedir mkstemp
  mkdtemp mmap munmap getenv setenv unsetenv putenv basename dirname socket accept recv send poll select getaddrinfo
  freeaddrinfo inet_ntop inet_pton gettimeofday localtime_r gmtime_r mktime getopt getopt_long err errx warn warnx error`);

const COMPILER = `__linux__=1 __linux=1 __gnu_linux__=1 __unix__=1 __unix=1 __ELF__=1 __x86_64__=1 __x86_64=1 __amd64__=1
  __LP64__=1 _LP64=1 __GNUC__=12 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=0 __STDC__=1 __STDC_HOSTED__=1 __CHAR_BIT__=8
  __SIZEOF_SHORT__=2 __SIZEOF_INT__=4 __SIZEOF_LONG__=8 __SIZEOF_LONG_LONG__=8 __SIZEOF_POINTER__=8 __SIZEOF_SIZE_T__=8
  __SIZEOF_WCHAR_T__=4 __SIZEOF_INT128__=16 __SCHAR_MAX__=127 __SHRT_MAX__=32767 __INT_MAX__=2147483647
  __LONG_MAX__=9223372036854775807L __LONG_LONG_MAX__=9223372036854775807LL __SIZE_MAX__=18446744073709551615UL
  __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __BYTE_ORDER__=1234 __PTRDIFF_TYPE__=long __WCHAR_TYPE__=int
  __INTPTR_TYPE__=long __DATE__="Jan_01_1970" __TIME__="00:00:00" __has_attribute(x)=1 __has_builtin(x)=1
  __has_cpp_attribute(x)=1 __has_include(x)=1 IS_ENABLED(x)=(x) IS_BUILTIN(x)=(x) IS_REACHABLE(x)=(x) IS_MODULE(x)=0`;

/** Kconfig's own definitions of these read a switch that no build has set as off, which would hide its code. */
export const KCONFIG_TESTS = words("IS_ENABLED IS_BUILTIN IS_REACHABLE IS_MODULE");

function predefine(own: string): ReadonlyMap<string, Macro> {
  const types = ["__SIZE_TYPE__=unsigned long", "__UINTPTR_TYPE__=unsigned long"];
  const macros = [...words(`${COMPILER} ${own}`), ...types].flatMap((definition) => macroFrom(definition) ?? []);
  return new Map(macros.map((macro) => [macro.name, macro]));
}

export const PREDEFINED: Readonly<Record<Dialect, ReadonlyMap<string, Macro>>> = {
  c: predefine("__STDC_VERSION__=201710L"),
  cpp: predefine("__cplusplus=201703L __GNUG__=12 __EXCEPTIONS=1 __cpp_exceptions=199711L __GXX_RTTI=1"),
};

/** What the C library's headers would tell an `#if`. */
const SYSTEM: readonly (readonly [RegExp, number])[] = [
  [/^(?:__)?(?:BYTE_ORDER|LITTLE_ENDIAN)$/, 1234],
  [/^(?:__)?BIG_ENDIAN$/, 4321],
  [/^__GLIBC__$/, 2],
  [/^__GLIBC_MINOR__$/, 36],
  [/^__WORDSIZE$/, 64],
];

/** What a configure script would measure. */
const MEASURED: readonly (readonly [RegExp, number])[] = [
  [/(?:^|_)SIZEOF_SHORT$/, 2],
  [/(?:^|_)SIZEOF_(?:UNSIGNED_)?INT$/, 4],
  [/(?:^|_)SIZEOF_(?:\w*_)?(?:LONG|SIZE_T|OFF_T|TIME_T|VOID_?P)$/, 8],
  [/^STDC_HEADERS$/, 1],
];

const SWITCH = /(?:^|_)(?:HAVE|HAS|ENABLE|USE|WITH|CONFIG|FEATURE|SUPPORT)_|_(?:ENABLED?|SUPPORT|SUPPORTED)$/;
const NOT_FOR_RELEASE =
  /DEBUG|DBG|FUZZ|SANITI[SZ]|VALGRIND|TRACE|TRACING|PROFIL|COVERAGE|LOCKDEP|PREEMPT_RT|PROVE_|KMEMLEAK|DMALLOC|BROKEN|DISABLE|WINSOCK|BIG_?ENDIAN|(?:^|_)(?:K?[AMTC]SAN|UBSAN|TESTS?|TESTING|NO|WITHOUT|WARN|WIN|32|32BIT|ARM|UML)(?:_|$)/;

function valueIn(table: readonly (readonly [RegExp, number])[], name: string): number | undefined {
  return table.find(([pattern]) => pattern.test(name))?.[1];
}

export function systemValueOf(name: string, isKernel: boolean): number | undefined {
  if (isKernel) return name === "__KERNEL__" ? 1 : undefined;
  return valueIn(SYSTEM, name);
}

/** The value that a usual build gives a macro which nothing in sight defines. */
export function guessOf(name: string): number | undefined {
  if (!SWITCH.test(name)) return valueIn(MEASURED, name);
  const parts = name.toLowerCase().split("_");
  return NOT_FOR_RELEASE.test(name) || parts.some((part) => OTHER_PLATFORMS.has(part)) ? undefined : 1;
}

/** In each list, a build has the macros of one family at most. */
const RIVALS: readonly (readonly (readonly string[])[])[] = [
  [
    "__linux__ __linux __gnu_linux__ __ANDROID__",
    "_WIN32 WIN32 _WIN64 __WIN32__ _MSC_VER __MINGW32__ _WIN32_WCE",
    "__APPLE__ __MACH__",
    ...words("__FreeBSD__ __OpenBSD__ __NetBSD__ __DragonFly__ __sun _AIX __hpux __HAIKU__ __CYGWIN__ __VMS"),
  ],
  ["__x86_64__ __x86_64 __amd64__", ...words("__i386__ __aarch64__ __arm__ __powerpc__ __mips__ __riscv __s390__")],
].map((families) => families.map((family) => family.split(" ")));

/** The macros that no build defines together with this one. */
export function rivalsOf(name: string): readonly string[] {
  const families = RIVALS.find((list) => list.some((family) => family.includes(name))) ?? [];
  return families.filter((family) => !family.includes(name)).flat();
}
