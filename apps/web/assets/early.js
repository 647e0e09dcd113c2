// The reader's own settings. This runs before the page is drawn, so nothing flashes, and the page is the same for all.
{
  const { dataset } = document.documentElement;
  dataset.scripts = '';
  try {
    Object.assign(dataset, JSON.parse(localStorage.getItem('reading settings')));
    const { banner } = document.currentScript.dataset;
    if (banner && sessionStorage.getItem('dismissed banner') === banner) dataset.bannerDismissed = '';
  } catch {}

  // The page marks other sites' pictures as lazy, which keeps the browser from fetching them before this has run.
  if (dataset.noMedia) {
    const content = "img-src 'self'; media-src 'none'; frame-src 'none'";
    document.head.append(
      Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content }),
    );
  }
}
