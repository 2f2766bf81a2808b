CFLAGS += $(shell pkg-config --cflags gpuspec)
LDLIBS += $(shell pkg-config --libs gpuspec)

app: app.c
