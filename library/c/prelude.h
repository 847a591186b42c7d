/* What the system's headers would declare on an LP64 machine. A project's own declaration of a name wins. */

/* C */
typedef unsigned long size_t, rsize_t, uintptr_t, uintmax_t, uint64_t, uint_least64_t, uint_fast64_t, uint_fast32_t, uint_fast16_t;
typedef long ptrdiff_t, intptr_t, intmax_t, int64_t, int_least64_t, int_fast64_t, int_fast32_t, int_fast16_t, time_t, clock_t;
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t, wchar_t, sig_atomic_t, errno_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t, char8_t;
typedef unsigned short uint16_t, uint_least16_t, char16_t;
typedef unsigned int uint32_t, uint_least32_t, char32_t, wint_t;
typedef struct _IO_FILE FILE;
typedef struct __jmp_buf_tag jmp_buf[1], sigjmp_buf[1];

/* POSIX and BSD */
typedef long ssize_t, off_t, off64_t, loff_t, suseconds_t, blksize_t, blkcnt_t;
typedef int pid_t, key_t, clockid_t;
typedef unsigned int uid_t, gid_t, id_t, mode_t, socklen_t, useconds_t, in_addr_t, u_int, uint, u_int32_t;
typedef unsigned long dev_t, ino_t, nlink_t, nfds_t, rlim_t, pthread_t, u_long, ulong, u_int64_t;
typedef unsigned short in_port_t, sa_family_t, u_short, ushort, u_int16_t;
typedef unsigned char u_char, u_int8_t;
typedef char *caddr_t;
typedef struct __dirstream DIR;
struct iovec { void *iov_base; size_t iov_len; };
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timespec { time_t tv_sec; long tv_nsec; };
struct in_addr { in_addr_t s_addr; };
struct sockaddr { sa_family_t sa_family; char sa_data[14]; };
struct sockaddr_in { sa_family_t sin_family; in_port_t sin_port; struct in_addr sin_addr; unsigned char sin_zero[8]; };
struct sockaddr_un { sa_family_t sun_family; char sun_path[108]; };
struct pollfd { int fd; short events; short revents; };
struct msghdr { void *msg_name; socklen_t msg_namelen; struct iovec *msg_iov; size_t msg_iovlen; void *msg_control; size_t msg_controllen; int msg_flags; };
struct dirent { ino_t d_ino; off_t d_off; unsigned short d_reclen; unsigned char d_type; char d_name[256]; };

/* Linux kernel */
typedef unsigned char u8, __u8;
typedef unsigned short u16, __u16, __le16, __be16, __sum16, umode_t;
typedef unsigned int u32, __u32, __le32, __be32, __wsum, gfp_t;
typedef unsigned long long u64, __u64, __le64, __be64, dma_addr_t, phys_addr_t, sector_t;
typedef signed char s8, __s8;
typedef short s16, __s16;
typedef int s32, __s32;
typedef long long s64, __s64;

/* Win32 */
typedef unsigned char BYTE, UCHAR, BOOLEAN, UINT8, *LPBYTE, *PBYTE;
typedef unsigned short WORD, USHORT, UINT16;
typedef unsigned int DWORD, UINT, ULONG, UINT32, *LPDWORD, *PDWORD;
typedef unsigned long long ULONGLONG, DWORD64, UINT64, SIZE_T, ULONG_PTR, DWORD_PTR, UINT_PTR;
typedef long long LONGLONG, INT64, SSIZE_T, LONG_PTR, INT_PTR;
typedef int BOOL, INT, LONG, INT32, HRESULT, NTSTATUS;
typedef short SHORT, INT16;
typedef char CHAR, *LPSTR, *PSTR;
typedef const char *LPCSTR, *PCSTR;
typedef wchar_t WCHAR, *LPWSTR, *PWSTR;
typedef const wchar_t *LPCWSTR, *PCWSTR;
typedef void VOID, *PVOID, *LPVOID, *HANDLE, *HMODULE, *HKEY;
typedef const void *LPCVOID;
#define WINAPI
#define CALLBACK
#define APIENTRY
#define MAX_PATH 260
#define INVALID_HANDLE_VALUE ((void *)-1)
#define INVALID_SOCKET (-1)
#define SOCKET_ERROR (-1)
#define SUCCEEDED(result) ((int)(result) >= 0)
#define FAILED(result) ((int)(result) < 0)
#define ZeroMemory(to, size) memset(to, 0, size)
#define CopyMemory(to, from, size) memcpy(to, from, size)
#define UNREFERENCED_PARAMETER(name) ((void)(name))

/* GLib */
typedef char gchar;
typedef unsigned char guchar, guint8;
typedef signed char gint8;
typedef short gshort, gint16;
typedef unsigned short gushort, guint16;
typedef int gint, gint32, gboolean;
typedef unsigned int guint, guint32, gunichar;
typedef long glong, gint64, gssize, goffset, gintptr;
typedef unsigned long gulong, guint64, gsize, guintptr;
typedef float gfloat;
typedef double gdouble;
typedef void *gpointer;
typedef const void *gconstpointer;
#define g_return_if_fail(condition) do { if (!(condition)) return; } while (0)
#define g_return_val_if_fail(condition, value) do { if (!(condition)) return (value); } while (0)
#define g_return_if_reached() return
#define g_return_val_if_reached(value) return (value)
#define g_assert(condition) ((condition) ? (void)0 : __builtin_trap())
#define g_assert_nonnull(pointer) ((pointer) ? (void)0 : __builtin_trap())
#define g_assert_not_reached() __builtin_trap()
#define g_new(type, count) ((type *)g_malloc_n(count, sizeof(type)))
#define g_new0(type, count) ((type *)g_malloc0_n(count, sizeof(type)))
#define g_clear_pointer(address, destroy) do { if (*(address)) { destroy(*(address)); *(address) = 0; } } while (0)
#define g_steal_pointer(address) ({ __typeof__(*(address)) stolen_ = *(address); *(address) = 0; stolen_; })
#define G_LIKELY(condition) (condition)
#define G_UNLIKELY(condition) (condition)
#define G_N_ELEMENTS(array) (sizeof(array) / sizeof((array)[0]))
#define G_STMT_START do
#define G_STMT_END while (0)

/* Constants. The parser itself knows bool, true, false, offsetof and va_arg. */
#define NULL ((void *)0)
#define TRUE 1
#define FALSE 0
#define True 1
#define False 0
#define thrd_success 0
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define RAND_MAX 2147483647
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define U8_MAX 255
#define U16_MAX 65535
#define U32_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define INT64_MIN (-9223372036854775807L - 1)
#define INT64_MAX 9223372036854775807L
#define INTMAX_MIN (-9223372036854775807L - 1)
#define INTMAX_MAX 9223372036854775807L
#define INTPTR_MIN (-9223372036854775807L - 1)
#define INTPTR_MAX 9223372036854775807L
#define PTRDIFF_MIN (-9223372036854775807L - 1)
#define PTRDIFF_MAX 9223372036854775807L
#define SSIZE_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define ULLONG_MAX 18446744073709551615ULL
#define UINT64_MAX 18446744073709551615UL
#define UINTMAX_MAX 18446744073709551615UL
#define UINTPTR_MAX 18446744073709551615UL
#define SIZE_MAX 18446744073709551615UL
#define U64_MAX 18446744073709551615ULL
#define INT32_C(value) ((int)(value))
#define UINT32_C(value) ((unsigned)(value))
#define INT64_C(value) ((long)(value))
#define UINT64_C(value) ((unsigned long)(value))
#define PRId8 "d"
#define PRIu8 "u"
#define PRIx8 "x"
#define PRIX8 "X"
#define PRId16 "d"
#define PRIu16 "u"
#define PRIx16 "x"
#define PRIX16 "X"
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRIX32 "X"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"
#define PRIX64 "lX"
#define PRIdMAX "ld"
#define PRIuMAX "lu"
#define PRIxMAX "lx"
#define PRIXMAX "lX"
#define PRIdPTR "ld"
#define PRIuPTR "lu"
#define PRIxPTR "lx"
#define PRIXPTR "lX"
#define EOF (-1)
#define WEOF 0xffffffffU
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define PATH_MAX 4096
#define MAXPATHLEN 4096
#define NAME_MAX 255
#define PIPE_BUF 4096
#define INET_ADDRSTRLEN 16
#define INET6_ADDRSTRLEN 46
#define NI_MAXHOST 1025
#define NI_MAXSERV 32
#define IFNAMSIZ 16
#define FD_SETSIZE 1024
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NONBLOCK 04000
#define O_DIRECTORY 0200000
#define O_NOFOLLOW 0400000
#define O_CLOEXEC 02000000
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define AF_UNSPEC 0
#define AF_UNIX 1
#define AF_INET 2
#define AF_INET6 10
#define SOCK_STREAM 1
#define SOCK_DGRAM 2
#define MAP_FAILED ((void *)-1)

extern int errno;
#define EPERM 1
#define ENOENT 2
#define ESRCH 3
#define EINTR 4
#define EIO 5
#define ENXIO 6
#define E2BIG 7
#define ENOEXEC 8
#define EBADF 9
#define ECHILD 10
#define EAGAIN 11
#define EWOULDBLOCK 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define EEXIST 17
#define EXDEV 18
#define ENODEV 19
#define ENOTDIR 20
#define EISDIR 21
#define EINVAL 22
#define ENFILE 23
#define EMFILE 24
#define ENOTTY 25
#define EFBIG 27
#define ENOSPC 28
#define ESPIPE 29
#define EROFS 30
#define EMLINK 31
#define EPIPE 32
#define EDOM 33
#define ERANGE 34
#define EDEADLK 35
#define ENAMETOOLONG 36
#define ENOLCK 37
#define ENOSYS 38
#define ENOTEMPTY 39
#define ELOOP 40
#define ENOMSG 42
#define ENODATA 61
#define ETIME 62
#define ENOLINK 67
#define EPROTO 71
#define EBADMSG 74
#define EOVERFLOW 75
#define EILSEQ 84
#define ENOTSOCK 88
#define EMSGSIZE 90
#define ENOPROTOOPT 92
#define EPROTONOSUPPORT 93
#define EOPNOTSUPP 95
#define ENOTSUP 95
#define EAFNOSUPPORT 97
#define EADDRINUSE 98
#define EADDRNOTAVAIL 99
#define ENETDOWN 100
#define ENETUNREACH 101
#define ECONNABORTED 103
#define ECONNRESET 104
#define ENOBUFS 105
#define EISCONN 106
#define ENOTCONN 107
#define ESHUTDOWN 108
#define ETIMEDOUT 110
#define ECONNREFUSED 111
#define EHOSTUNREACH 113
#define EALREADY 114
#define EINPROGRESS 115
#define ESTALE 116
#define EUCLEAN 117
#define EDQUOT 122
#define ECANCELED 125

/* Macros that nearly every project means the same by */
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#endif
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - __builtin_offsetof(type, member)))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define min_t(type, a, b) ({ type first_ = (a); type second_ = (b); first_ < second_ ? first_ : second_; })
#define max_t(type, a, b) ({ type first_ = (a); type second_ = (b); first_ > second_ ? first_ : second_; })
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define BOOST_THROW_EXCEPTION(exception) throw (exception)
#define llvm_unreachable(message) __builtin_trap()
#define IN_MULTICAST(address) ((unsigned int)(address) >> 28 == 14)
#define BUG() __builtin_trap()
#define BUG_ON(condition) do { if (condition) __builtin_trap(); } while (0)
#define BUILD_BUG_ON(condition) ((void)0)
#define WARN_ON(condition) (!!(condition))
#define WARN_ON_ONCE(condition) (!!(condition))
#define READ_ONCE(place) (place)
#define WRITE_ONCE(place, value) ((place) = (value))
#define __user
#define __iomem
#define __rcu
#define __force
#define __init
#define __exit
#define __maybe_unused
#define __always_inline inline
#define __packed __attribute__((packed))
#define isascii(code) ((unsigned)(code) < 128)
#define FD_ZERO(set) memset(set, 0, sizeof(*(set)))

/* Requests to memory checkers, for which an address is only a name */
#define VALGRIND_DESTROY_MEMPOOL(pool) ((void)0)
#define VALGRIND_MEMPOOL_FREE(pool, address) ((void)0)
#define VALGRIND_FREELIKE_BLOCK(address, margin) ((void)0)
#define VALGRIND_MAKE_MEM_NOACCESS(address, size) ((void)0)
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)

/* Qt names a method as text */
#define SIGNAL(method) #method
#define SLOT(method) #method

/* sys/queue.h */
#define LIST_FIRST(head) ((head)->lh_first)
#define LIST_EMPTY(head) ((head)->lh_first == NULL)
#define LIST_NEXT(item, link) ((item)->link.le_next)
#define SLIST_FIRST(head) ((head)->slh_first)
#define SLIST_EMPTY(head) ((head)->slh_first == NULL)
#define SLIST_NEXT(item, link) ((item)->link.sle_next)
#define STAILQ_FIRST(head) ((head)->stqh_first)
#define STAILQ_EMPTY(head) ((head)->stqh_first == NULL)
#define STAILQ_NEXT(item, link) ((item)->link.stqe_next)
#define SIMPLEQ_FIRST(head) ((head)->sqh_first)
#define SIMPLEQ_EMPTY(head) ((head)->sqh_first == NULL)
#define SIMPLEQ_NEXT(item, link) ((item)->link.sqe_next)
#define TAILQ_FIRST(head) ((head)->tqh_first)
#define TAILQ_EMPTY(head) ((head)->tqh_first == NULL)
#define TAILQ_NEXT(item, link) ((item)->link.tqe_next)
#define LIST_FOREACH(item, head, link) for ((item) = (head)->lh_first; (item); (item) = (item)->link.le_next)
#define SLIST_FOREACH(item, head, link) for ((item) = (head)->slh_first; (item); (item) = (item)->link.sle_next)
#define STAILQ_FOREACH(item, head, link) for ((item) = (head)->stqh_first; (item); (item) = (item)->link.stqe_next)
#define SIMPLEQ_FOREACH(item, head, link) for ((item) = (head)->sqh_first; (item); (item) = (item)->link.sqe_next)
#define TAILQ_FOREACH(item, head, link) for ((item) = (head)->tqh_first; (item); (item) = (item)->link.tqe_next)
#define LIST_FOREACH_SAFE(item, head, link, next) \
  for ((item) = (head)->lh_first; (item) && ((next) = (item)->link.le_next, 1); (item) = (next))
#define SLIST_FOREACH_SAFE(item, head, link, next) \
  for ((item) = (head)->slh_first; (item) && ((next) = (item)->link.sle_next, 1); (item) = (next))
#define STAILQ_FOREACH_SAFE(item, head, link, next) \
  for ((item) = (head)->stqh_first; (item) && ((next) = (item)->link.stqe_next, 1); (item) = (next))
#define TAILQ_FOREACH_SAFE(item, head, link, next) \
  for ((item) = (head)->tqh_first; (item) && ((next) = (item)->link.tqe_next, 1); (item) = (next))
/* Undeclared, each would be taken for a macro that may assign its arguments. */
void LIST_INIT(...), LIST_INSERT_HEAD(...), LIST_INSERT_AFTER(...), LIST_INSERT_BEFORE(...), LIST_REMOVE(...);
void SLIST_INIT(...), SLIST_INSERT_HEAD(...), SLIST_INSERT_AFTER(...);
void STAILQ_INIT(...), STAILQ_INSERT_HEAD(...), STAILQ_INSERT_TAIL(...), STAILQ_INSERT_AFTER(...);
void SIMPLEQ_INIT(...), SIMPLEQ_INSERT_HEAD(...), SIMPLEQ_INSERT_TAIL(...), SIMPLEQ_INSERT_AFTER(...);
void TAILQ_INIT(...), TAILQ_INSERT_HEAD(...), TAILQ_INSERT_TAIL(...), TAILQ_INSERT_AFTER(...);
void TAILQ_INSERT_BEFORE(...), TAILQ_REMOVE(...);

/* stdlib.h */
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void *reallocarray(void *, size_t, size_t);
void *aligned_alloc(size_t, size_t);
void *alloca(size_t);
int posix_memalign(void **, size_t, size_t);
void free(void *);
_Noreturn void abort(void);
_Noreturn void exit(int);
_Noreturn void _exit(int);
_Noreturn void _Exit(int);
_Noreturn void quick_exit(int);
_Noreturn void __builtin_unreachable(void);
_Noreturn void __builtin_trap(void);
_Noreturn void longjmp(jmp_buf, int);
_Noreturn void siglongjmp(sigjmp_buf, int);
int setjmp(jmp_buf);
char *getenv(const char *);
int setenv(const char *, const char *, int);
int system(const char *);
char *realpath(const char *, char *);
int mkstemp(char *);
int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
double atof(const char *);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
double strtod(const char *, char **);
float strtof(const char *, char **);
int abs(int);
long labs(long);
long long llabs(long long);
int rand(void);
long random(void);
void srand(unsigned);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

/* string.h and wchar.h */
void *memcpy(void *, const void *, size_t);
void *mempcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);
void *memrchr(const void *, int, size_t);
void *memmem(const void *, size_t, const void *, size_t);
void bzero(void *, size_t);
void explicit_bzero(void *, size_t);
void bcopy(const void *, void *, size_t);
size_t strlen(const char *);
size_t strnlen(const char *, size_t);
char *strcpy(char *, const char *);
char *stpcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *stpncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
size_t strlcpy(char *, const char *, size_t);
size_t strlcat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
char *strchr(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
char *strcasestr(const char *, const char *);
char *strpbrk(const char *, const char *);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strtok(char *, const char *);
char *strtok_r(char *, const char *, char **);
char *strsep(char **, const char *);
char *strdup(const char *);
char *strndup(const char *, size_t);
char *strerror(int);
size_t wcslen(const wchar_t *);
wchar_t *wcscpy(wchar_t *, const wchar_t *);
wchar_t *wcsncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcscat(wchar_t *, const wchar_t *);
wchar_t *wcsncat(wchar_t *, const wchar_t *, size_t);
wchar_t *wcschr(const wchar_t *, wchar_t);
wchar_t *wcsdup(const wchar_t *);
int wcscmp(const wchar_t *, const wchar_t *);
wchar_t *wmemset(wchar_t *, wchar_t, size_t);
wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *fgetws(wchar_t *, int, FILE *);
int swprintf(wchar_t *, size_t, const wchar_t *, ...);
int wprintf(const wchar_t *, ...);

/* ctype.h and math.h */
int isalnum(int), isalpha(int), isdigit(int), isxdigit(int), isspace(int), isprint(int), isupper(int), islower(int);
int ispunct(int), iscntrl(int), isgraph(int), isblank(int), tolower(int), toupper(int);
double sqrt(double), fabs(double), floor(double), ceil(double), round(double), log(double), exp(double);
double pow(double, double), fmod(double, double);

/* stdio.h */
extern FILE *stdin, *stdout, *stderr;
FILE *fopen(const char *, const char *);
FILE *fdopen(int, const char *);
FILE *freopen(const char *, const char *, FILE *);
FILE *popen(const char *, const char *);
FILE *tmpfile(void);
int fclose(FILE *), pclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *);
int fgetc(FILE *), getc(FILE *), getchar(void), fputc(int, FILE *), putc(int, FILE *), putchar(int);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
char *fgets(char *, int, FILE *);
char *gets(char *);
int fputs(const char *, FILE *);
int puts(const char *);
void perror(const char *);
int fseek(FILE *, long, int);
long ftell(FILE *);
off_t ftello(FILE *);
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int dprintf(int, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int asprintf(char **, const char *, ...);
int vprintf(const char *, va_list);
int vfprintf(FILE *, const char *, va_list);
int vsprintf(char *, const char *, va_list);
int vsnprintf(char *, size_t, const char *, va_list);
int vasprintf(char **, const char *, va_list);
int scanf(const char *, ...);
int fscanf(FILE *, const char *, ...);
int sscanf(const char *, const char *, ...);
ssize_t getdelim(char **, size_t *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
int remove(const char *);
int rename(const char *, const char *);

/* POSIX */
int open(const char *, int, ...);
int openat(int, const char *, int, ...);
int creat(const char *, mode_t);
int close(int), dup(int), dup2(int, int), pipe(int *);
ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
ssize_t pread(int, void *, size_t, off_t);
ssize_t pwrite(int, const void *, size_t, off_t);
ssize_t readlink(const char *, char *, size_t);
off_t lseek(int, off_t, int);
int access(const char *, int), unlink(const char *), rmdir(const char *), chdir(const char *);
int mkdir(const char *, mode_t), chmod(const char *, mode_t);
int stat(const char *, struct stat *), lstat(const char *, struct stat *), fstat(int, struct stat *);
char *getcwd(char *, size_t);
char *basename(char *), *dirname(char *);
pid_t fork(void), getpid(void);
long sysconf(int);
int execl(const char *, const char *, ...), execlp(const char *, const char *, ...);
int execv(const char *, char *const *), execvp(const char *, char *const *);
void *mmap(void *, size_t, int, int, int, off_t);
int munmap(void *, size_t);
DIR *opendir(const char *);
struct dirent *readdir(DIR *);
int closedir(DIR *);
time_t time(time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);
void syslog(int, const char *, ...);
int socket(int, int, int);
int accept(int, struct sockaddr *, socklen_t *);
int bind(int, const struct sockaddr *, socklen_t);
int connect(int, const struct sockaddr *, socklen_t);
int listen(int, int);
ssize_t recv(int, void *, size_t, int);
ssize_t recvfrom(int, void *, size_t, int, struct sockaddr *, socklen_t *);
ssize_t recvmsg(int, struct msghdr *, int);
ssize_t send(int, const void *, size_t, int);
ssize_t sendto(int, const void *, size_t, int, const struct sockaddr *, socklen_t);
uint16_t ntohs(uint16_t), htons(uint16_t), be16toh(uint16_t), le16toh(uint16_t), __builtin_bswap16(uint16_t);
uint32_t ntohl(uint32_t), htonl(uint32_t), be32toh(uint32_t), le32toh(uint32_t), __builtin_bswap32(uint32_t);
uint64_t be64toh(uint64_t), le64toh(uint64_t), __builtin_bswap64(uint64_t);

/* The Linux kernel and GLib */
void *kmalloc(size_t, gfp_t), *kzalloc(size_t, gfp_t), *kcalloc(size_t, size_t, gfp_t), *vmalloc(unsigned long);
unsigned long copy_from_user(void *, const void *, unsigned long), copy_to_user(void *, const void *, unsigned long);
bool IS_ERR(const void *), IS_ERR_OR_NULL(const void *);
long PTR_ERR(const void *);
void *ERR_PTR(long);
u8 nla_get_u8(const struct nlattr *);
u16 nla_get_u16(const struct nlattr *);
u32 nla_get_u32(const struct nlattr *);
gpointer g_malloc(gsize), g_malloc0(gsize), g_malloc_n(gsize, gsize), g_malloc0_n(gsize, gsize), g_realloc(gpointer, gsize);
gchar *g_strdup(const gchar *), *g_strndup(const gchar *, gsize), *g_strdup_printf(const gchar *, ...);
