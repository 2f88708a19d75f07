# Everything that builds Sombrero, from conda-forge and without root. docs/install.md has the commands.
name: sombrero
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64
  - cmake >=3.22
  - ninja
  - pkg-config
  - cfitsio
  - cli11
  - eigen
  - fmt
  - expat  # fontconfig's pkg-config file asks for it
  - fontconfig
  - freetype
  - glm
  - hdf5
  - icu
  - libboost-headers
  - libhwy
  - libpng
  - nlohmann_json
  - tomlplusplus
  - zlib
  - font-ttf-dejavu-sans-mono  # which holds DejaVuSans.ttf
  # The window, pictures and the GPU. A build without OpenGL needs none of these.
  - glew
  - glfw
  - imgui
  - libvulkan-headers  # its CMake package asks for them
  - libegl-devel
  - libgl-devel
  - libopengl-devel
