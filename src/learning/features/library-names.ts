function namesIn(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** The callees that normalisation leaves alone. Encoders promise their output, so this list must never change. */
export const LIBRARY_CALLS: ReadonlySet<string> = namesIn(`
  malloc calloc realloc reallocarray free alloca mmap munmap memalign posix_memalign
  memcpy memmove memset memcmp memchr bcopy bzero wmemcpy wmemmove wmemset
  strcpy strncpy strlcpy strscpy stpcpy strcat strncat strlcat strlen strnlen strdup strndup
  strcmp strncmp strcasecmp strncasecmp strchr strrchr strstr strtok strtok_r strsep strspn strcspn strpbrk strerror
  wcscpy wcsncpy wcscat wcsncat wcslen wcscmp mbstowcs wcstombs
  printf fprintf sprintf snprintf asprintf vprintf vfprintf vsprintf vsnprintf swprintf wprintf syslog perror
  scanf fscanf sscanf gets fgets getc fgetc getchar getline puts fputs putc fputc putchar
  atoi atol atoll atof strtol strtoul strtoll strtoull strtod
  isdigit isalpha isalnum isspace isprint isxdigit tolower toupper
  fopen fdopen freopen fclose fread fwrite fseek ftell fflush feof ferror tmpfile tmpnam mktemp mkstemp
  open openat creat close read write pread pwrite lseek ioctl fcntl dup dup2 pipe poll select
  stat lstat fstat access chmod fchmod chown fchown chdir chroot mkdir rmdir link symlink readlink unlink rename
  remove realpath getcwd opendir readdir closedir umask
  socket bind listen accept connect send sendto sendmsg recv recvfrom recvmsg setsockopt getsockopt
  htons htonl ntohs ntohl inet_ntoa inet_ntop inet_pton getaddrinfo gethostbyname
  system popen pclose fork execl execlp execv execve execvp waitpid kill signal exit abort assert
  getenv setenv putenv getuid geteuid setuid seteuid setgid dlopen setjmp longjmp
  rand srand random time abs min max qsort va_start va_arg va_end offsetof
  pthread_create pthread_join pthread_mutex_lock pthread_mutex_unlock
  kmalloc kzalloc kcalloc krealloc kmemdup kstrdup kfree vmalloc vfree printk
  copy_from_user copy_to_user get_user put_user mutex_lock mutex_unlock spin_lock spin_unlock
  spin_lock_irqsave spin_unlock_irqrestore rcu_read_lock rcu_read_unlock
  size length empty data c_str at begin end front back find insert erase clear append substr resize reserve
  push_back pop_back get reset release move lock unlock
  equals substring charAt toString format parseInt readLine readObject println exec execute executeQuery
  executeUpdate prepareStatement getParameter getHeader getBytes getInstance sendRedirect
`);

/** The types and constants that normalisation leaves alone. This list must never change either. */
export const LIBRARY_WORDS: ReadonlySet<string> = namesIn(`
  NULL EOF FILE errno stdin stdout stderr bool true false std string vector String Object
  size_t ssize_t off_t ptrdiff_t intptr_t uintptr_t wchar_t
  int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t u8 u16 u32 u64 s8 s16 s32 s64
  INT_MAX INT_MIN UINT_MAX LONG_MAX SIZE_MAX PATH_MAX
`);
