window.catalogue = {};
