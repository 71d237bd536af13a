/* The browser view, which cmake/Page.cmake compiles in from web/. */
#ifndef KL_PAGE_H
#define KL_PAGE_H

#include "klynge.h"

/* A whole HTML document in UTF-8. As it stands it holds no answer and is the server's page, which
 * asks api/info, api/cluster, api/search and example.json beside its own address. */
extern const klynge_text kl_page;

/* The Content-Security-Policy header to send with it. */
extern const char kl_page_policy[];

/* A request to try the page on, to be served as example.json. */
extern const klynge_text kl_page_example;

#endif
