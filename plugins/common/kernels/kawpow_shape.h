// Configures the shared files for ProgPoW's module, which is compiled anew for each period.

#define ADIT_KAWPOW

// Random reads of the table meet bank conflicts, which limit a card with very fast memory. With several
// copies side by side, fewer lanes share each bank.
#ifdef ADIT_KAWPOW_WIDE
#define ADIT_THREADS ADIT_KAWPOW_WIDE_THREADS
#define ADIT_TABLE_COPIES 8
#else
#define ADIT_THREADS ADIT_KAWPOW_THREADS
#define ADIT_TABLE_COPIES 1
#endif
