#include "text/korean.h"

#include "text/ends.h"
#include "text/listing.h"

enum { LONGEST_ENDING = 5 };

/* The particles of one syllable that have a twin for the other case. */
static const char AFTER_CONSONANT[] = "이 은 을 과";
static const char AFTER_VOWEL[] = "가 는 를 와";

/* Those that many nouns end with too, and the last two syllables of the commoner such nouns. */
static const char ALSO_IN_NOUNS[] = "이 가 의 과 와 로 도 만 한 할 된 될 인 들";
static const char MOSTLY_IN_NOUNS[] = "도 만 한 할 인 들";
static const char ENDS_OF_NOUNS[] =
    "양이 린이 숭이 랑이 잡이 렁이 북이 팽이 걸이 놀이 둥이 덩이 늙이 은이 먹이 길이 높이 깊이 "
    "넓이 "
    "볶이 닦이 꽂이 받이 살이 맞이 풀이 벌이 종이 주의 회의 강의 논의 협의 문의 정의 동의 합의 "
    "수의 편의 효과 결과 학과 성과 통과 초과 육과 경과 인과 안과 치과 내과 도로 경로 회로 크로 "
    "선로 통로 진로 자로 주로 트로 프로 근로 미로 연로 난로 제로 어로 추가 휴가 자가 치가 화가 "
    "주가 유가 시가 매가 세가 메가 요가";

static bool is_among(const char *syllables, klynge_text some) {
    return memmem(syllables, strlen(syllables), some.bytes, some.length);
}

/* Latin letters and digits may be read either way. */
static bool agrees(klynge_text noun, klynge_text particle) {
    enum { FIRST_SYLLABLE = 0xAC00, FINALS = 28, RIEUL = 8 };
    UChar32 last = kl_drop_last_character(&noun);
    if (last < FIRST_SYLLABLE)
        return true;
    int final = (last - FIRST_SYLLABLE) % FINALS;
    if (kl_word_begins(particle, "로"))
        return !final || final == RIEUL;
    return !is_among(final ? AFTER_VOWEL : AFTER_CONSONANT, particle);
}

static bool is_particle(klynge_text word, size_t start, bool surely) {
    klynge_text noun = {word.bytes, start};
    klynge_text syllable = kl_after(word, start);
    if (!agrees(noun, syllable))
        return false;
    if (!is_among(ALSO_IN_NOUNS, syllable))
        return true;
    if (kl_count_characters(noun) < 2)
        return false;
    return !surely || (!is_among(MOSTLY_IN_NOUNS, syllable) &&
                       !is_among(ENDS_OF_NOUNS, kl_after(word, kl_start_of_last(word, 2))));
}

size_t kl_korean_particle_length(klynge_text word, bool surely) {
    for (int count = KL_MIN(LONGEST_ENDING, kl_count_characters(word) - 1); count > 0; count--) {
        size_t start = kl_start_of_last(word, count);
        if (kl_look_up(KL_ENDING, kl_after(word, start)).stop_in & kl_only(KL_KOREAN) &&
            (count > 1 || is_particle(word, start, surely)))
            return word.length - start;
    }
    return 0;
}
