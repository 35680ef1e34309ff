/* The files of cli/formats/html/page/, joined into one page by cmake/EmbedPage.cmake at build time.
 */
#ifndef MPITAP_CLI_FORMATS_HTML_PAGE_H
#define MPITAP_CLI_FORMATS_HTML_PAGE_H

extern const char page_before_data[], page_after_data[];
extern const char scaling_before_data[], scaling_after_data[];

#endif
