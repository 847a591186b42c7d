/* A cache of login sessions that expire. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct session {
    struct session *next;
    time_t expires;
    char user[32];
};

struct cache {
    struct session *head;
    size_t count;
    void (*release)(struct session *session);
};

int cache_add(struct cache *cache, const char *user, time_t expires)
{
    struct session *session = malloc(sizeof(*session));

    if (!session)
        return -1;
    snprintf(session->user, sizeof(session->user), "%s", user);
    session->expires = expires;
    session->next = cache->head;
    cache->head = session;
    cache->count++;
    return 0;
}

static void session_close(struct session *session)
{
    printf("closing the session of %s\n", session->user);
    free(session);
}

void cache_expire(struct cache *cache, time_t now)
{
    struct session **link = &cache->head;

    while (*link) {
        struct session *session = *link;

        if (session->expires > now) {
            link = &session->next;
            continue;
        }
        *link = session->next;
        cache->count--;
        cache->release(session);
    }
}

int main(int argc, char **argv)
{
    struct cache cache = { NULL, 0, session_close };
    time_t now = time(NULL);

    for (int i = 1; i < argc; i++) {
        if (cache_add(&cache, argv[i], now + 60 * i) < 0)
            break;
    }
    while (cache.count > 0) {
        now += 60;
        cache_expire(&cache, now);
    }
    return 0;
}
