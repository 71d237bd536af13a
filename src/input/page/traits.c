#include "input/page/traits.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/strings.h"
#include "input/scan.h"

enum { SHORTEST_STEM = 5, LONGEST_NAME = 24 };

typedef enum { TAGS, ROLES, NAMES, STEMS, VOCABULARY_COUNT } vocabulary;

/* NAMES are whole words of a class or id; STEMS may also begin one, as in "sharebar". */
static const struct {
    vocabulary where;
    uint32_t traits;
    const char *words;
} meanings[] = {
    {TAGS, KL_IS_BLOCK,
     "address article aside blockquote body caption center dd details dialog dir div dl dt "
     "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
     "menu nav ol p pre search section summary table td th tr ul xmp button"},
    {TAGS, KL_IS_HIDDEN,
     "script style noscript template svg iframe canvas audio video select datalist textarea title "
     "noembed noframes rp rt annotation annotation-xml"},
    {TAGS, KL_IS_HEADING, "h1 h2 h3 h4 h5 h6"},
    {TAGS, KL_IS_HEADLINE, "h1"},
    {TAGS, KL_IS_PREFORMATTED, "pre xmp"},
    {TAGS, KL_IS_LINE_BREAK, "br"},
    {TAGS, KL_IS_TITLE, "title"},
    {TAGS, KL_IS_EMPTY, "embed source track wbr"},
    {TAGS, KL_IS_ANCHOR, "section h1 h2 h3 h4 h5 h6 dt a span"},
    {TAGS, KL_IS_CLUTTER, "nav footer aside menu dialog search button label"},
    {TAGS, KL_IS_TRIMMING, "figcaption form time"},
    {TAGS, KL_IS_CONTENT, "main article"},
    {TAGS, KL_IS_MAIN, "main"},
    {ROLES, KL_IS_MAIN, "main"},
    {ROLES, KL_IS_CLUTTER,
     "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar "
     "button"},
    {ROLES, KL_IS_CONTENT, "main article articlebody"},
    {NAMES, KL_IS_CLUTTER,
     "nav navi menu menus ad ads comment comments respond reply modal popup gdpr promo pager "
     "login signup cta tags rss"},
    {STEMS, KL_IS_CLUTTER,
     "navbar navigation breadcrumb footer sidebar cookie consent share sharing social related "
     "recommend newsletter subscri advert sponsor commentlist disqus outbrain taboola pagination "
     "copyright popular trending masthead toolbar"},
    {NAMES, KL_IS_TRIMMING,
     "meta author byline bio date caption credit credits widget banner hidden print skip "
     "more next prev previous search gallery"},
    {STEMS, KL_IS_TRIMMING, "timestamp postmeta disclaimer"},
};

static struct {
    kl_strings words;
    KL_VECTOR(uint32_t) traits;
} vocabularies[VOCABULARY_COUNT];

static bool loaded;

static void load(void) {
    for (size_t i = 0; i < KL_COUNT(meanings); i++) {
        kl_strings *words = &vocabularies[meanings[i].where].words;
        for (klynge_text rest = kl_text_of(meanings[i].words); rest.length;) {
            uint32_t id = kl_strings_add(words, kl_take_until(&rest, ' '));
            if (id == KL_NONE || !KL_PUSH(&vocabularies[meanings[i].where].traits, 0))
                return;
            vocabularies[meanings[i].where].traits.items[id] |= meanings[i].traits;
        }
    }
    loaded = true;
}

bool kl_load_traits(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded;
}

typedef struct {
    char bytes[LONGEST_NAME + KL_STRING_PADDING];
    size_t length;
} name;

KL_INLINE uint32_t look_up(vocabulary where, const name *word, size_t length) {
    klynge_text text = {word->bytes, length};
    uint32_t id = kl_strings_find_padded(&vocabularies[where].words, text);
    return id == KL_NONE ? 0 : vocabularies[where].traits.items[id];
}

static uint32_t look_up_whole(vocabulary where, const char *text) {
    name word = {0};
    for (; text[word.length] && word.length < LONGEST_NAME; word.length++)
        word.bytes[word.length] = (char)(text[word.length] | 0x20);
    return look_up(where, &word, word.length);
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c) {
    return is_lower((char)(c | 0x20));
}

/* Takes "share" of "share-bar" or "shareBar", in lower case. */
static const char *take_word(const char *at, name *word) {
    word->length = 0;
    do {
        word->bytes[word->length] = (char)(*at++ | 0x20);
        word->length += word->length < LONGEST_NAME;
    } while (is_lower(at[-1]) ? is_lower(*at) : is_letter(*at));
    return at;
}

/* Such a class tells what the element has or is about, not what it is: "tag-social-media". */
static bool begins_remark(const name *word) {
    return word->length <= strlen("category") &&
           kl_name_among((klynge_text){word->bytes, word->length}, "has|no|with|tag|category");
}

static uint32_t traits_of_names(const char *at) {
    uint32_t traits = 0;
    name word = {0};
    while (*at) {
        if (!is_letter(*at)) {
            at++;
            continue;
        }
        at = take_word(at, &word);
        if (*at == '-' && begins_remark(&word))
            at += strcspn(at, " ");
        traits |= look_up(NAMES, &word, word.length);
        for (size_t length = SHORTEST_STEM; length <= KL_MIN(word.length, KL_SHORT_STRING);
             length++)
            traits |= look_up(STEMS, &word, length);
    }
    return traits;
}

static bool style_hides(klynge_text style) {
    while (style.length) {
        klynge_text value = kl_take_until(&style, ';');
        klynge_text property = kl_trim(kl_take_until(&value, ':'));
        if (kl_name_among(property, "display|visibility") &&
            kl_name_among(kl_trim(kl_take_until(&value, '!')), "none|hidden"))
            return true;
    }
    return false;
}

/* Most attributes are of no interest, and their first letter shows it. */
KL_INLINE bool is_named(const char *attribute, const char *wanted) {
    return *attribute == *wanted && !strcmp(attribute, wanted);
}

static uint32_t traits_of_attribute(const char *tag, uint32_t traits, const char *attribute,
                                    const char *value) {
    if (is_named(attribute, "class"))
        return traits_of_names(value);
    if (is_named(attribute, "id"))
        return traits & KL_IS_ANCHOR ? 0 : traits_of_names(value);
    if (is_named(attribute, "href"))
        return is_named(tag, "a") ? KL_IS_LINK : 0;
    if (is_named(attribute, "style"))
        return style_hides(kl_text_of(value)) ? KL_IS_HIDDEN : 0;
    if (is_named(attribute, "role") || is_named(attribute, "itemprop"))
        return look_up_whole(ROLES, value);
    if (is_named(attribute, "hidden"))
        return strcmp(value, "until-found") ? KL_IS_HIDDEN : 0;
    return 0;
}

uint32_t kl_traits_of(const char *tag, const char *const *attributes) {
    uint32_t traits = look_up_whole(TAGS, tag);
    /* A page is only ever hidden whole until its scripts have run. */
    if (!attributes || traits & KL_IS_HIDDEN || is_named(tag, "body") || is_named(tag, "html"))
        return traits;
    for (; *attributes; attributes += 2)
        traits |=
            traits_of_attribute(tag, traits, attributes[0], attributes[1] ? attributes[1] : "");
    return traits & KL_IS_EMPTY ? KL_IS_EMPTY : traits;
}
